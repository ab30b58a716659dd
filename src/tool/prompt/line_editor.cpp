#include "prompt/line_source.hpp"

#include <lacquer/detail/words.hpp>

#include <histedit.h>
#include <unistd.h>

#include <clocale>
#include <cstdlib>
#include <cwchar>

namespace lacquer::console {
namespace {

class LineEditor : public LineSource {
public:
    LineEditor(Client& client, std::mutex& terminal) : client_(client), terminal_(terminal) {
        HistEvent event;
        history(history_.get(), &event, H_SETSIZE, static_cast<int>(limits::historyLines));
        history(history_.get(), &event, H_SETUNIQUE, 1);
        for (const std::string& line : client.history()) remember(printable(line));
        EditLine* editor = editor_.get();
        el_set(editor, EL_CLIENTDATA, this);
        el_set(editor, EL_EDITOR, "emacs");
        el_set(editor, EL_SIGNAL, 1);
        el_set(editor, EL_HIST, history, history_.get());
        el_set(editor, EL_PROMPT, +[](EditLine* from) { return self(from).prompt_.data(); });
        el_set(editor, EL_GETCFN, +[](EditLine* from, wchar_t* key) { return self(from).readKey(*key); });
        el_set(editor, EL_ADDFN, "complete", "", +[](EditLine* from, int) { return self(from).complete(); });
        el_set(editor, EL_BIND, "^I", "complete", nullptr);
        el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
        el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
    }

    std::optional<std::string> read() override {
        int count = 0;
        reading_ = true;
        const char* typed = el_gets(editor_.get(), &count);
        reading_ = false;
        if (typed == nullptr) return std::nullopt;
        std::string line = typed;
        if (line.ends_with('\n')) line.pop_back();
        if (!line.empty()) remember(line);
        return line;
    }

    void hide() override {
        if (!reading_) return;
        std::fputs("\r\033[K", stdout);
        std::fflush(stdout);
    }
    void restore() override {
        if (reading_) el_set(editor_.get(), EL_REFRESH);
    }
    void release() override { el_reset(editor_.get()); }

private:
    static LineEditor& self(EditLine* editor) {
        void* data = nullptr;
        el_get(editor, EL_CLIENTDATA, &data);
        return *static_cast<LineEditor*>(data);
    }

    void remember(const std::string& line) {
        HistEvent event;
        history(history_.get(), &event, H_ENTER, line.c_str());
    }

    int readKey(wchar_t& key) {
        terminal_.unlock();
        const std::wint_t read = std::getwchar();
        terminal_.lock();
        key = static_cast<wchar_t>(read);
        return read == WEOF ? 0 : 1;
    }

    unsigned char complete() try {
        const LineInfo* narrow = el_line(editor_.get());
        const std::string typed(narrow->buffer, narrow->cursor);
        const Completion completion = client_.complete(typed);
        const std::string extended = printable(extend(typed, completion));
        if (completion.words.empty()) return CC_ERROR;
        if (extended == typed) {
            std::printf("\n%s\n", printable(join(completion.words, "  ")).c_str());
            return CC_REDISPLAY;
        }
        const LineInfoW* wide = el_wline(editor_.get());
        el_deletestr(editor_.get(), static_cast<int>(wide->cursor - wide->buffer));
        el_insertstr(editor_.get(), extended.c_str());
        return CC_REFRESH;
    } catch (const std::runtime_error&) {
        return CC_ERROR; // The program has gone, which the log's thread reports.
    }

    Client& client_;
    std::mutex& terminal_;
    std::string prompt_ = client_.name() + "> ";
    std::unique_ptr<History, void (*)(History*)> history_{history_init(), history_end};
    std::unique_ptr<EditLine, void (*)(EditLine*)> editor_{el_init("lacquer", stdin, stdout, stderr), el_end};
    bool reading_ = false;
};

} // namespace

std::unique_ptr<LineSource> makeLineEditor(Client& client, std::mutex& terminal) {
    if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0) return nullptr;
    // Commands are UTF-8 whatever the locale.
    if (std::setlocale(LC_CTYPE, "C.UTF-8") == nullptr) std::setlocale(LC_CTYPE, "");
    return std::make_unique<LineEditor>(client, terminal);
}

} // namespace lacquer::console
