#include <lacquer/detail/input_files.hpp>
#include <lacquer/detail/text.hpp>
#include <lacquer/detail/writing.hpp>
#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

#include <utility>

namespace lacquer {
namespace {

// Readers find it here rather than in an argument, so that no reader can forget to report a file.
thread_local InputFiles* innermostInputFiles = nullptr;

} // namespace

InputFiles::InputFiles(const std::vector<std::string>& known)
    : paths_(known.begin(), known.end()), outer_(std::exchange(innermostInputFiles, this)) {}

InputFiles::~InputFiles() { innermostInputFiles = outer_; }

void InputFiles::noteRead(const std::string& path) {
    for (InputFiles* each = innermostInputFiles; each != nullptr; each = each->outer_) each->paths_.insert(path);
}

void InputFiles::requireSafeToWrite(const std::vector<std::string>& outputs) const {
    // Two names of one file have the same stamp, which spares a long sequence the comparing of every pair.
    DiskFileSystem disk;
    std::map<std::uint64_t, std::vector<std::string>> inputsByStamp;
    for (const std::string& input : paths_) inputsByStamp[disk.stamp(input)].push_back(input);

    for (const std::string& output : outputs) {
        for (const std::string& input : inputsByStamp[disk.stamp(output)]) {
            std::error_code ignored;
            if (!std::filesystem::equivalent(pathFromUtf8(input), pathFromUtf8(output), ignored)) continue;
            const std::string what = input == output ? "an input" : "the input " + quote(input);
            throw Error(Error::Cause::BadRequest, "this file is " + what + "; write to another", {output});
        }
        requireWritable(output);
    }
}

} // namespace lacquer
