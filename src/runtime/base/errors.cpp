#include "base/errors.hpp"

#include <map>
#include <set>

namespace lacquer {

void tidy(Diagnostics& diagnostics) {
    std::map<std::string, std::size_t> files;
    std::set<std::string> seen;
    std::erase_if(diagnostics, [&](const Diagnostic& each) { return !seen.insert(each.text()).second; });
    for (const Diagnostic& each : diagnostics) files.emplace(each.where.file, files.size());
    std::ranges::stable_sort(diagnostics, {}, [&](const Diagnostic& each) {
        return std::tuple(files[each.where.file], each.where.line, each.where.column);
    });
}

void throwErrors(Diagnostics diagnostics, Error::Cause cause) {
    std::erase_if(diagnostics, [](const Diagnostic& each) { return each.severity != Severity::Error; });
    tidy(diagnostics);
    if (!diagnostics.empty()) throw Error(std::move(diagnostics), cause);
}

} // namespace lacquer
