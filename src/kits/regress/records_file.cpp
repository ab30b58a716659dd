// Records as JSON, one step a line, so that a diff shows which steps an approval changed.

#include "regress/json_data.hpp"
#include "regress/records.hpp"

#include <lacquer/detail/escape.hpp>
#include <lacquer/json.hpp>

namespace lacquer::regress {
namespace {

/// Calls `visit` with each number of the cells, in the file's order.
template <class Cells, class Visit>
void forEachNumber(Cells& cells, Visit visit) {
    for (auto& cell : cells) {
        for (auto& number : cell.mean) visit(number);
        for (auto& number : cell.sample) visit(number);
        for (auto& number : cell.place) visit(number);
    }
}

class RecordsReader {
public:
    explicit RecordsReader(Diagnostics& diagnostics) : read_(diagnostics) {}

    Records records(const Json& json) {
        Records result;
        read_.object(json, "step records",
                     {{"version", [&](const Json& v) { read_.version(v, 1); }},
                      {"device", [&](const Json& v) { result.device = text(v); }},
                      {"picture", [&](const Json& v) { result.picture = hexAt(v, 0, 16); }},
                      {"recipe",
                       [&](const Json& v) {
                           for (const Json& member : read_.members(v)) result.recipe[member.key.text] = text(member);
                       }},
                      {"steps", [&](const Json& v) {
                           for (const Json& item : read_.list(v)) result.steps.push_back(step(item));
                       }}});
        return result;
    }

private:
    std::string text(const Json& json) {
        if (json.type != Json::Type::String) read_.mismatch(json, "text");
        return json.string;
    }

    std::uint64_t hexAt(const Json& json, std::size_t at, std::size_t digits) {
        const std::string_view part = std::string_view(json.string).substr(std::min(at, json.string.size()), digits);
        const auto number = parseInteger<std::uint64_t>(part, 16);
        if (!number || part.size() < digits)
            throw Error(Error::Cause::InvalidFile, "hexadecimal digits are missing", json.where);
        return *number;
    }

    StepRecord step(const Json& json) {
        constexpr int most = std::numeric_limits<int>::max();
        StepRecord result;
        StepOutcome& about = result.about;
        read_.object(
            json, "a step's record",
            {{"frame", [&](const Json& v) { about.frame = read_.integer(v, 0, most); }},
             {"view", [&](const Json& v) { about.view = text(v); }},
             {"step", [&](const Json& v) { about.step = text(v); }},
             {"target", [&](const Json& v) { about.target = text(v); }},
             {"width", [&](const Json& v) { result.size.width = read_.integer(v, 1, limits::side); }},
             {"height", [&](const Json& v) { result.size.height = read_.integer(v, 1, limits::side); }},
             {"nan", [&](const Json& v) { about.nanPixels = static_cast<std::size_t>(read_.integer(v, 0, most)); }},
             {"hash", [&](const Json& v) { result.hash = hexAt(v, 0, 16); }},
             {"cells", [&](const Json& v) {
                  std::size_t count = 0;
                  forEachNumber(result.cells, [&](std::uint16_t& number) {
                      number = static_cast<std::uint16_t>(hexAt(v, 4 * count++, 4));
                  });
              }}});
        return result;
    }

    JsonReader read_;
};

Data recordData(const StepRecord& step) {
    const StepOutcome& about = step.about;
    Data data;
    if (about.frame > 0) data["frame"] = about.frame;
    if (!about.view.empty()) data["view"] = about.view;
    data["step"] = about.step;
    data["target"] = about.target;
    data["width"] = step.size.width;
    data["height"] = step.size.height;
    if (about.nanPixels > 0) data["nan"] = about.nanPixels;
    data["hash"] = hex(step.hash, 16);
    std::string cells;
    forEachNumber(step.cells, [&](std::uint16_t number) { cells += hex(number, 4); });
    data["cells"] = cells;
    return data;
}

} // namespace

std::string recordsToJson(const Records& records) {
    Data data{{"device", records.device}, {"picture", hex(records.picture, 16)}};
    data["recipe"] = records.recipe;
    data["steps"] = Data::array();
    for (const StepRecord& step : records.steps) data["steps"].push_back(recordData(step));
    // Takes out the line breaks between an object's members. A string's own are escaped.
    return replaceAll(replaceAll(replaceAll(dump(data, 0), "{\n", "{"), "\n}", "}"), ",\n\"", ", \"") + "\n";
}

Records parseRecords(std::string bytes, const std::string& path) {
    Diagnostics diagnostics;
    Records records = RecordsReader(diagnostics).records(parseJson(std::move(bytes), path, diagnostics));
    if (hasErrors(diagnostics)) throw Error(std::move(diagnostics));
    return records;
}

} // namespace lacquer::regress
