#include "suite/suite.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/detail/writing.hpp>
#include <lacquer/json.hpp>

#include <nlohmann/json.hpp>

namespace lacquer::regress {
namespace {

std::string entryFor(const NewCase& added, const std::string& suitePath) {
    const auto path = [&](const std::string& name) {
        const std::filesystem::path file = pathFromUtf8(name);
        const std::filesystem::path folder = std::filesystem::absolute(pathFromUtf8(suitePath)).parent_path();
        return file.has_extension() ? pathToUtf8(std::filesystem::proximate(std::filesystem::absolute(file), folder))
                                    : name;
    };
    nlohmann::ordered_json entry{{"name", added.name}, {"defaults", false}, {"layout", path(added.layout)}};
    if (!added.input.empty()) entry["input"] = path(added.input);
    if (!added.scene.empty()) entry["scene"] = path(added.scene);
    if (!added.size.empty()) entry["size"] = {added.size.width, added.size.height};
    if (added.time != 0) entry["time"] = added.time;
    if (added.frames != 1) entry["frames"] = added.frames;
    return replaceAll(entry.dump(0, ' ', false, nlohmann::json::error_handler_t::replace), "\n", " ");
}

/// In the bytes as they were saved. Columns count characters.
std::size_t offsetOf(const std::string& bytes, const Location& where) {
    std::size_t at = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    for (int line = 1; line < where.line; ++line) {
        at = bytes.find_first_of("\r\n", at);
        at += bytes.compare(at, 2, "\r\n") == 0 ? 2 : 1;
    }
    for (int column = 1; column < where.column; ++column)
        while ((bytes[++at] & 0xC0) == 0x80) {
        }
    return at;
}

} // namespace

void addToSuite(const std::string& suitePath, const NewCase& added, const Loader& loader) {
    std::string text = DiskFileSystem().read(suitePath, limits::textFileBytes).value_or("{\n  \"cases\": [\n  ]\n}\n");
    const Suite before = parseSuite(text, suitePath);
    for (const Case& other : before.cases)
        if (lowerCase(other.name) == lowerCase(added.name))
            throw Error(Error::Cause::BadRequest, "the suite already has a case named '" + other.name + "'",
                        other.where);

    Diagnostics none;
    const std::size_t bracket = offsetOf(text, parseJson(text, suitePath, none).find("cases")->where);
    const std::string lineEnd = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
    text.insert(bracket + 1, lineEnd + "    " + entryFor(added, suitePath) + (before.cases.empty() ? "" : ","));

    const Suite suite = parseSuite(text, suitePath);
    const std::string baselines = foldersOf(suitePath).baselines;
    refuseLink(baselines);
    requireWritable(suitePath);
    Checker checker({.baselines = baselines, .update = true, .inputs = [&] { return inputsOf(suite); }});
    const Result result = checkCase(checker, suite.cases.front(), loader, stage::rendererDesc());
    if (!result.passed()) throw Error(Error::Cause::InvalidFile, result.message());
    writeFile(suitePath, text);
}

} // namespace lacquer::regress
