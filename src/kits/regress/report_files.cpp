// A report's three files on the disk. None may say "passed" after a run that did not.

#include "regress/folder.hpp"
#include "regress/json_data.hpp"
#include "regress/reports.hpp"

#include <lacquer/detail/escape.hpp>
#include <lacquer/detail/writing.hpp>

#include <limits>

namespace lacquer::regress {
namespace {

/// A suite, a compositor or a layout may have a report's name too.
void requireReportOrNothing(const std::string& path) {
    const std::optional<std::string> bytes = DiskFileSystem().read(path, std::numeric_limits<std::size_t>::max());
    if (bytes && !bytes->empty() && !Data::parse(*bytes, nullptr, false).contains("passed"))
        throw Error(Error::Cause::BadRequest, "this file is no report; give the reports another folder", {path});
}

} // namespace

void discardReports(const std::string& folder, const std::string& name) {
    const std::string stem = folder + "/" + safePath(name);
    // One file that must stay is no reason to keep the others.
    Diagnostics errors;
    for (const std::string& path : {stem + ".json", stem + ".xml", stem + ".html"}) {
        if (std::error_code ignored; std::filesystem::is_symlink(pathFromUtf8(path), ignored)) continue;
        try {
            if (path.ends_with(".json")) requireReportOrNothing(path);
            removeFile(path);
        } catch (const Error& error) {
            if (error.cause() == Error::Cause::BadRequest) throw;
            append(errors, error.diagnostics());
        }
    }
    if (!errors.empty()) throw Error(std::move(errors), Error::Cause::System);
}

std::string writeReportFiles(const Report& report, const std::string& folder, const std::string& name) {
    const auto path = [&](const char* ending) { return pathInside(folder, safePath(name) + ending); };
    discardReports(folder, name);
    FileContents files;
    files[path(".json")] = reportToJson(report);
    files[path(".xml")] = reportToJunit(report);
    files[path(".html")] = reportToHtml(report);
    writeFiles(files);
    return folder + "/" + safePath(name) + ".html";
}

} // namespace lacquer::regress
