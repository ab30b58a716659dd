#include "regress/reports.hpp"

#include "regress/ingredients.hpp"
#include "regress/json_data.hpp"

#include <lacquer/detail/base64.hpp>
#include <lacquer/detail/escape.hpp>

#include <algorithm>
#include <numeric>

namespace lacquer::regress {
namespace {

struct EmbeddedFile {
    const char* path;
    const unsigned char* bytes;
    std::size_t size;
};

#include "report_page.inc"

constexpr const char* statusNames[] = {"passed", "approved", "missing", "differs", "broken"};
constexpr const char* causeNames[] = {"unknown", "effect", "optimizer", "both"};
constexpr const char* stateNames[] = {"same", "changed", "added", "moved", "dropped", "unknown"};

template <class Enum, std::size_t Count>
const char* nameOf(Enum value, const char* const (&names)[Count]) {
    return names[static_cast<std::size_t>(value)];
}

/// Orders the indices of a report's results.
struct Worse {
    const Report& report;

    [[nodiscard]] auto severity(std::size_t index) const {
        const Comparison& found = report.results[index].comparison;
        const Status status = report.results[index].status;
        const bool beyondMeasure = status == Status::Differs && (!found.measured || found.nanPixels > 0);
        return std::tuple(status, beyondMeasure, found.flip.mean, found.maxLevels, report.results.size() - index);
    }
    bool operator()(std::size_t one, std::size_t other) const { return severity(one) > severity(other); }
};

std::vector<std::size_t> worstFirst(const Report& report) {
    std::vector<std::size_t> order(report.results.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::sort(order, Worse{report});
    return order;
}

Data toData(const Comparison& found) {
    Data data{{"passed", found.passed()}, {"problem", found.problem}};
    // Frames that cannot be laid over each other are as different as FLIP can say.
    data["flip"] = {{"mean", found.measured ? found.flip.mean : 1}, {"max", found.measured ? found.flip.max : 1}};
    if (!found.measured) return data;
    if (const auto& exposures = found.flip.exposures)
        data["flip"]["exposures"] = {
            {"start", exposures->start}, {"stop", exposures->stop}, {"count", exposures->count}};
    data["differentPixels"] = found.differentPixels;
    data["wrongPixels"] = found.wrongPixels;
    data["nanPixels"] = found.nanPixels;
    data["maxLevels"] = found.maxLevels;
    data["worst"] = {found.worst.x, found.worst.y};
    data["psnr"] = found.psnr; // Infinity is written as null.
    return data;
}

Data toData(const StepOutcome& step) {
    return {{"step", step.step},
            {"target", step.target},
            {"view", step.view},
            {"frame", step.frame},
            {"file", step.where.file},
            {"line", step.where.line},
            {"state", nameOf(step.state, stateNames)},
            {"nanPixels", step.nanPixels}};
}

Data toData(const Change& change) {
    return {{"kind", lowerCase(kindName(change.kind))},
            {"name", change.name},
            {"was", change.was},
            {"now", change.now},
            {"suspect", change.suspect}};
}

Data toData(const Result& result) {
    Data data{{"name", result.name},         {"status", nameOf(result.status, statusNames)},
              {"problem", result.problem},   {"findings", findings(result)},
              {"baseline", result.baseline}, {"seconds", result.seconds}};
    if (result.comparison.measured) data["comparison"] = toData(result.comparison);
    if (result.passed()) return data;
    data["cause"] = nameOf(result.cause, causeNames);
    if (result.firstChange) data["firstChange"] = toData(result.steps[*result.firstChange]);
    if (result.firstNan) data["firstNan"] = toData(result.steps[*result.firstNan]);
    for (const Change& change : result.changes) data["changes"].push_back(toData(change));
    data["approve"] = result.approveCommand;
    for (const StepOutcome& step : result.steps) data["steps"].push_back(toData(step));
    return data;
}

/// Adds what only the page shows.
void illustrate(Data& data, const Result& result, const Pictures& pictures) {
    const auto add = [&](Data& to, const char* key, const std::string& png) {
        if (!png.empty()) to[key] = dataUri("image/png", png);
    };
    add(data, "expected", pictures.expected);
    add(data, "actual", pictures.actual);
    add(data, "heat", pictures.heat);
    add(data, "expectedFloats", pictures.expectedFloats);
    add(data, "actualFloats", pictures.actualFloats);
    if (pictures.hdr) data["hdr"] = true;
    for (std::size_t index = 0; index < result.steps.size(); ++index) {
        Data& step = data["steps"][index];
        add(step, "thumbnail", result.steps[index].thumbnail);
        step["cells"] = result.steps[index].changedCells;
        step["first"] = index == result.firstChange;
    }
}

/// The heat map's colours from 0 to 1, for CSS.
std::vector<std::string> heatScale() {
    constexpr int intervals = 8;
    std::vector<std::string> colours;
    for (int stop = 0; stop <= intervals; ++stop) {
        const glm::vec3 colour = heatColour(static_cast<float>(stop) / intervals) * 255.F + 0.5F;
        colours.emplace_back("#");
        for (int channel = 0; channel < 3; ++channel) colours.back() += hex(static_cast<unsigned>(colour[channel]), 2);
    }
    return colours;
}

std::size_t countOf(const Report& report, Status status) {
    return static_cast<std::size_t>(std::ranges::count(report.results, status, &Result::status));
}

enum class Detail : std::uint8_t { Facts, Illustrated };

Data toData(const Report& report, Detail detail) {
    Data data{{"name", report.name},
              {"device", report.device},
              {"passed", report.problem.empty() && std::ranges::all_of(report.results, &Result::passed)},
              {"problem", report.problem}};
    if (detail == Detail::Illustrated) data["heatScale"] = heatScale();
    for (std::size_t status = 0; status < std::size(statusNames); ++status)
        data["counts"][statusNames[status]] = countOf(report, static_cast<Status>(status));
    data["unused"] = report.unused;
    data["cases"] = Data::array();
    for (const std::size_t index : worstFirst(report)) {
        Data entry = toData(report.results[index]);
        if (detail == Detail::Illustrated) illustrate(entry, report.results[index], report.pictures[index]);
        data["cases"].push_back(std::move(entry));
    }
    return data;
}

std::string attribute(const char* name, std::string_view value) {
    return std::string(" ") + name + "=\"" + xmlText(value) + "\"";
}

std::string timeAttribute(double seconds) { return attribute("time", dump(std::round(seconds * 1000) / 1000)); }

std::string junitCase(const Report& report, const Result& result) {
    const std::string start = "    <testcase" + attribute("classname", report.name) + attribute("name", result.name) +
                              timeAttribute(result.seconds);
    if (result.passed()) return start + "/>\n";
    const std::string element = result.status == Status::Broken ? "error" : "failure";
    return start + "><" + element + attribute("message", result.problem) + ">" + xmlText(result.message()) + "</" +
           element + "></testcase>\n";
}

/// Calls `visit` with each PNG file of one result.
template <class Visit>
void forEachPicture(Result& result, Pictures& pictures, Visit visit) {
    for (std::string* png :
         {&pictures.expected, &pictures.actual, &pictures.heat, &pictures.expectedFloats, &pictures.actualFloats})
        visit(*png);
    for (StepOutcome& step : result.steps) visit(step.thumbnail);
}

} // namespace

void Report::add(Result result, Pictures shown) {
    constexpr std::size_t budget = std::size_t{128} << 20;
    const std::size_t before = pictureBytes;
    forEachPicture(result, shown, [&](const std::string& png) { pictureBytes += png.size(); });
    results.push_back(std::move(result));
    pictures.push_back(std::move(shown));
    if (pictureBytes == before) return;
    illustrated.push_back(results.size() - 1);
    std::ranges::push_heap(illustrated, Worse{*this});
    for (; pictureBytes > budget && illustrated.size() > 1; illustrated.pop_back()) {
        std::ranges::pop_heap(illustrated, Worse{*this});
        forEachPicture(results[illustrated.back()], pictures[illustrated.back()], [&](std::string& png) {
            pictureBytes -= png.size();
            std::string().swap(png);
        });
    }
}

std::string toJson(const Comparison& comparison) { return dump(toData(comparison), 2) + "\n"; }

std::string reportToJson(const Report& report) { return dump(toData(report, Detail::Facts), 2) + "\n"; }

std::string reportToHtml(const Report& report) {
    constexpr std::string_view marker = "@REPORT@";
    // The first file is the page, which names each of the others where it belongs.
    std::string page = "@report.html@";
    for (const EmbeddedFile& file : embeddedFiles)
        page = replaceAll(page, std::string("@") + file.path + "@",
                          std::string_view(reinterpret_cast<const char*>(file.bytes), file.size));
    return page.replace(page.find(marker), marker.size(), insideScript(dump(toData(report, Detail::Illustrated))));
}

std::string reportToJunit(const Report& report) {
    // JUnit has no place for a failure of the whole run, so that becomes a case of its own.
    const std::size_t extra = report.problem.empty() ? 0 : 1;
    std::string cases;
    if (extra > 0)
        cases = junitCase(report, {.name = "(the run)", .status = Status::Broken, .problem = report.problem});
    double seconds = 0;
    for (const std::size_t index : worstFirst(report)) {
        seconds += report.results[index].seconds;
        cases += junitCase(report, report.results[index]);
    }
    const std::string totals =
        attribute("name", report.name) + attribute("tests", std::to_string(report.results.size() + extra)) +
        attribute("failures", std::to_string(countOf(report, Status::Missing) + countOf(report, Status::Differs))) +
        attribute("errors", std::to_string(countOf(report, Status::Broken) + extra)) + timeAttribute(seconds);
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" + totals + ">\n  <testsuite" + totals + ">\n" +
           cases + "  </testsuite>\n</testsuites>\n";
}

} // namespace lacquer::regress
