#include "base/errors.hpp"

#include <lacquer/detail/file_kind.hpp>
#include <lacquer/detail/text.hpp>
#include <lacquer/files.hpp>
#include <lacquer/json.hpp>

#include <nlohmann/json.hpp>

#include <istream>
#include <sstream>
#include <unordered_set>

namespace lacquer {
namespace {

constexpr std::size_t longestKey = 512;

// nlohmann's SAX interface gives no positions, but it reads no further than it must, so the stream tells where each
// token ended; the next one starts after whatever separates them.
class TreeBuilder final : public nlohmann::json::json_sax_t {
public:
    TreeBuilder(const std::string& text, const std::string& path, Diagnostics& diagnostics)
        : text_(text), stream_(text), place_{path, 1, 1}, diagnostics_(diagnostics) {}

    Json parse() {
        nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json, true, true);
        return std::move(root_);
    }

    bool null() override { return add({}); }
    bool boolean(bool value) override { return add({.type = Json::Type::Bool, .number = value ? 1.0 : 0.0}); }
    bool number_integer(number_integer_t value) override { return addNumber(static_cast<double>(value)); }
    bool number_unsigned(number_unsigned_t value) override { return addNumber(static_cast<double>(value)); }
    bool number_float(number_float_t value, const string_t& /*text*/) override { return addNumber(value); }
    bool string(string_t& value) override { return add({.type = Json::Type::String, .string = value}); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Json::Type::Object); }
    bool start_array(std::size_t /*size*/) override { return open(Json::Type::List); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        Open& object = open_.back();
        object.key = {name, token()};
        // Every item of a list carries a copy of its key.
        if (name.size() > longestKey) refuse("a key has more than " + std::to_string(longestKey) + " bytes");
        object.repeated = !object.keys.insert(name).second;
        if (object.repeated) addError(diagnostics_, {object.key.where, "the key " + quote(name) + " is repeated"});
        return true;
    }

    bool parse_error(std::size_t position, const std::string& last, const nlohmann::json::exception& error) override {
        std::string message = error.what();
        const std::size_t detail = message.find(" - ");
        message.erase(0, detail != std::string::npos ? detail + 3 : message.find("] ") + 2);
        message = message.substr(0, message.find("; last read")).substr(0, 200);
        const Location start = token(true);
        const std::string_view rest = std::string_view(text_).substr(std::min(counted_, text_.size()));
        const bool closes = rest.starts_with(']') || rest.starts_with('}');
        if (message.find("UTF-8") != std::string::npos)
            message += "; save the file as UTF-8";
        else if (message.find("backslash") != std::string::npos)
            message += R"(; in a path, write / or \\)";
        else if (rest.starts_with("\xE2\x80") || rest.starts_with('\''))
            message += "; use plain double quotes";
        else if (rest.starts_with("\xEF\xBC"))
            message += "; use ASCII punctuation, not full-width";
        else if (rest.starts_with("\xC2\xA0"))
            message += "; this is a no-break space";
        else if (rest.starts_with("```"))
            message += "; remove the Markdown fence";
        else if (message.starts_with("invalid literal"))
            message += "; text needs double quotes, and the only bare words are true, false and null";
        else if (closes && sawComma_ && !last.empty())
            message += "; remove the comma before it";
        const bool inToken = rest.starts_with('"') && message.starts_with("invalid") && position > counted_;
        throw Error(Error::Cause::InvalidFile, "not valid JSON: " + message, inToken ? advance(position - 1) : start);
    }

private:
    struct Open {
        Json json;
        Text key; // For the next item.
        std::unordered_set<std::string> keys{};
        bool repeated = false;
    };

    const Location& advance(std::size_t to) {
        for (; counted_ < std::min(to, text_.size()); ++counted_) {
            if (text_[counted_] == '\n') {
                ++place_.line;
                place_.column = 1;
            } else if ((text_[counted_] & 0xC0) != 0x80) {
                ++place_.column;
            }
        }
        return place_;
    }

    Location token(bool failed = false) {
        std::size_t at = end_;
        sawComma_ = false;
        while (at < text_.size()) {
            if (text_.compare(at, 2, "//") == 0)
                at = std::min(text_.find('\n', at), text_.size());
            else if (text_.compare(at, 2, "/*") == 0)
                at = std::min(text_.find("*/", at + 2), text_.size() - 2) + 2;
            else if (std::string_view(" \t\n,:").find(text_[at]) == std::string_view::npos)
                break;
            else
                sawComma_ |= text_[at++] == ',';
        }
        if (!failed) end_ = static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        return advance(at);
    }

    Json start(Json json) {
        json.where = token();
        if (!open_.empty()) json.key = open_.back().key;
        if (++count_ > limits::jsonValues)
            refuse("the file has more than " + std::to_string(limits::jsonValues) + " values");
        return json;
    }

    bool finish(Json json) {
        if (open_.empty())
            root_ = std::move(json);
        else if (!open_.back().repeated)
            open_.back().json.items.push_back(std::move(json));
        return true;
    }

    bool add(Json json) { return finish(start(std::move(json))); }

    bool addNumber(double value) {
        add({.type = Json::Type::Number, .number = value});
        --end_; // The lexer has looked one character ahead.
        return true;
    }

    bool open(Json::Type type) {
        Json json = start({.type = type});
        if (std::ssize(open_) >= limits::jsonDepth)
            refuse("JSON is nested deeper than " + std::to_string(limits::jsonDepth));
        Text key = json.key;
        open_.push_back({std::move(json), std::move(key)});
        return true;
    }

    bool close() {
        token();
        Json json = std::move(open_.back().json);
        open_.pop_back();
        return finish(std::move(json));
    }

    [[noreturn]] void refuse(std::string message) {
        throw Error(Error::Cause::InvalidFile, std::move(message), place_);
    }

    const std::string& text_;
    std::istringstream stream_;
    Location place_;
    Diagnostics& diagnostics_;
    std::vector<Open> open_;
    Json root_;
    std::size_t counted_ = 0; // The offset of `place_`.
    std::size_t end_ = 0;     // Of the last token.
    int count_ = 0;
    bool sawComma_ = false;
};

std::string write(const Json& json, const std::string& indent) {
    switch (json.type) {
    case Json::Type::Null: return "null";
    case Json::Type::Bool: return json.number != 0 ? "true" : "false";
    case Json::Type::Number: return Value(json.number).toString();
    case Json::Type::String: return jsonString(json.string);
    default: break;
    }
    const bool object = json.type == Json::Type::Object;
    std::vector<std::string> parts;
    parts.reserve(json.items.size());
    for (const Json& item : json.items)
        parts.push_back((object ? jsonString(item.key.text) + ": " : "") + write(item, indent + "  "));
    std::string body = join(parts);
    if (body.size() + indent.size() > 90 || body.find('\n') != std::string::npos)
        body = "\n  " + indent + join(parts, ",\n  " + indent) + "\n" + indent;
    else if (object && !body.empty())
        body = " " + body + " ";
    return object ? "{" + body + "}" : "[" + body + "]";
}

} // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the bytes are needed again only after an error.
Json parseJson(std::string bytes, const std::string& path, Diagnostics& diagnostics) {
    try {
        const std::string text = normalizeText(bytes, path);
        return TreeBuilder(text, path, diagnostics).parse();
    } catch (const Error&) {
        refuseOtherKind(bytes, path, FileKind::AnyJson);
        throw;
    }
}

std::string jsonString(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string writeJson(const Json& json) { return write(json, "") + "\n"; }

} // namespace lacquer
