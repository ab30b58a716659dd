#include "suite/suite.hpp"

#include "media/pictures.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/json.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace lacquer::regress {
namespace {

namespace fs = std::filesystem;

fs::path asPath(const std::string& text) { return pathFromUtf8(replaceAll(text, "\\", "/")); }

std::string stemOf(const std::string& path) { return pathToUtf8(asPath(path).stem()); }

bool isParam(const Json& axis) { return axis.key.text.find('.') != std::string::npos; }

/// A matrix's value, as part of a name.
std::string label(const Json& value) {
    if (value.type == Json::Type::Bool) return value.number != 0 ? "true" : "false";
    if (value.type == Json::Type::Number) return Value(value.number).toString();
    if (value.type == Json::Type::String) return pathToUtf8(asPath(value.string).filename());
    std::vector<std::string> parts(value.items.size());
    std::ranges::transform(value.items, parts.begin(), label);
    return join(parts, value.key.text == "size" ? "x" : "+");
}

/// Reads a case as layers: the defaults, its own keys, and one value from each axis of its matrix.
class SuiteReader {
public:
    SuiteReader(const std::string& path, Diagnostics& diagnostics)
        : folder_(pathFromUtf8(path).parent_path()), diagnostics_(diagnostics), read_(diagnostics) {}

    std::vector<Case> cases(const Json& root) {
        Draft defaults;
        read_.object(
            root, "a suite",
            {{"$schema", [&](const Json& json) { read_.text(json); }},
             {"description", [&](const Json& json) { read_.text(json); }},
             {"version", [&](const Json& json) { read_.version(json, 1); }},
             {"defaults", [&](const Json& json) { layer(json, "the defaults", defaults, {matrixField(defaults)}); }},
             {"cases", [&](const Json& json) {
                  for (const Json& item : read_.list(json)) add(item, defaults);
              }}});
        read_.require(root, "a suite", "cases");
        return std::move(cases_);
    }

private:
    struct Draft {
        Case test{};
        std::map<std::string, std::string> params{};
        std::vector<const Json*> axes{};
    };
    using Fields = std::vector<JsonReader::Field>;

    [[nodiscard]] std::string beside(const std::string& path) const {
        return pathToUtf8((folder_ / asPath(path)).lexically_normal());
    }

    std::string word(const Json& json) {
        if (json.type != Json::Type::String || json.string.empty()) read_.mismatch(json, "a name or a path");
        return json.string;
    }

    std::string compositor(const Json& json) {
        const std::string name = word(json);
        return asPath(name).has_extension() ? beside(name) : name;
    }

    void readChain(const Json& json, stage::Options& stage) {
        stage.compositors.clear();
        for (const Json& item : json.type == Json::Type::String ? std::span(&json, 1) : read_.list(json))
            stage.compositors.push_back(compositor(item));
    }

    void readParam(const Json& json, Draft& draft) {
        if (!isParam(json))
            return read_.error(json.key.where,
                               "'" + json.key.text + "' must name its use too, as in 'bloom.threshold'");
        const Value value = read_.paramValue(json);
        std::error_code ignored;
        const bool isFile = value.isText() && asPath(value.text()).has_extension() &&
                            fs::is_regular_file(pathFromUtf8(beside(value.text())), ignored);
        draft.params[json.key.text] = isFile ? beside(value.text()) : value.toString();
    }

    void readTolerance(const Json& json, Tolerance& tolerance) {
        constexpr int most = static_cast<int>(limits::picturePixels);
        read_.object(
            json, "a tolerance",
            {{"levels", [&](const Json& v) { tolerance.levels = read_.number(v, 0, 255); }},
             {"pixels", [&](const Json& v) { tolerance.pixels = static_cast<std::size_t>(read_.integer(v, 0, most)); }},
             {"flip", [&](const Json& v) { tolerance.flip = read_.number(v, 0, 1); }}});
    }

    std::shared_ptr<const Image> maskPicture(const Json& json) {
        std::shared_ptr<const Image>& picture = masks_[json.string];
        try {
            if (!picture) picture = std::make_shared<Image>(media::loadPictureAs(beside(json.string), ReadAs::Data));
        } catch (const Error& error) {
            read_.error(json.where, "the mask '" + json.string + "': " + error.diagnostics().front().message);
        }
        return picture;
    }

    Mask readMask(const Json& json) {
        if (json.type == Json::Type::String) return {.picture = maskPicture(json)};
        Mask mask;
        for (const Json& item : read_.list(json, 0, 1024)) {
            const auto numbers = read_.list(item, 4, 4);
            if (numbers.empty()) continue;
            const auto at = [&](std::size_t index, int least) {
                return read_.integer(numbers[index], least, limits::side);
            };
            mask.rects.push_back({at(0, 0), at(1, 0), at(2, 1), at(3, 1)});
        }
        return mask;
    }

    void readSize(const Json& json, Extent& size) {
        if (const auto sides = read_.list(json, 2, 2); !sides.empty())
            size = {read_.integer(sides[0], 1, limits::side), read_.integer(sides[1], 1, limits::side)};
        if (static_cast<std::size_t>(size.width) * size.height > limits::picturePixels)
            read_.error(json.where, sizeText(size) + " is more than the limit of " +
                                        std::to_string(limits::picturePixels) + " pixels");
    }

    void refuseBoth(const Json& json, const std::string& one, const std::string& other) {
        if (const Json* second = json.find(other); second != nullptr && json.find(one) != nullptr)
            read_.error(second->key.where, "give '" + one + "' or '" + other + "', not both");
    }

    void layer(const Json& json, std::string_view what, Draft& draft, const Fields& more = {}) {
        Case& test = draft.test;
        stage::Options& stage = test.stage;
        const auto show = [&](std::string input, std::string scene) {
            stage.input = std::move(input);
            stage.scene = std::move(scene);
            test.namesSource = true;
        };
        Fields fields{
            {"chain", [&](const Json& v) { readChain(v, stage); }},
            {"layout", [&](const Json& v) { stage.compositors = {compositor(v)}; }},
            {"input", [&](const Json& v) { show(beside(word(v)), {}); }},
            {"scene", [&](const Json& v) { show({}, compositor(v)); }},
            {"file", [&](const Json& v) { test.file = beside(word(v)); }},
            {"size", [&](const Json& v) { readSize(v, test.size); }},
            {"time", [&](const Json& v) { test.time = read_.number(v); }},
            {"frames", [&](const Json& v) { test.frames = read_.integer(v, 1, mostFrames); }},
            {"fps", [&](const Json& v) { test.fps = read_.number(v, 0.001, 1e6); }},
            {"pointer",
             [&](const Json& v) {
                 if (const auto at = read_.list(v, 2, 2); !at.empty())
                     stage.pointer.emplace(read_.number(at[0], 0, 1), read_.number(at[1], 0, 1));
             }},
            {"params",
             [&](const Json& v) {
                 for (const Json& member : read_.members(v)) readParam(member, draft);
             }},
            {"quality", [&](const Json& v) { stage.quality = read_.text(v).text; }},
            {"optimize", [&](const Json& v) { stage.optimize = read_.boolean(v); }},
            {"hdr", [&](const Json& v) { test.hdr = read_.boolean(v); }},
            {"tolerance", [&](const Json& v) { readTolerance(v, test.compare.tolerance); }},
            {"mask",
             [&](const Json& v) {
                 test.compare.mask = readMask(v);
                 test.maskFile = v.type == Json::Type::String ? beside(v.string) : "";
             }},
        };
        fields.insert(fields.end(), more.begin(), more.end());
        read_.object(json, what, fields);
        refuseBoth(json, "chain", "layout");
        refuseBoth(json, "input", "scene");
        for (const char* drawn : {"chain", "layout", "input", "scene"}) {
            refuseBoth(json, "file", drawn);
            if (json.find(drawn) != nullptr) test.file.clear();
        }
    }

    JsonReader::Field matrixField(Draft& draft) {
        return {"matrix", [this, &draft](const Json& json) {
                    for (const Json& axis : read_.members(json)) {
                        std::erase_if(draft.axes, [&](const Json* other) { return other->key.text == axis.key.text; });
                        if (!read_.list(axis, 1).empty()) draft.axes.push_back(&axis);
                    }
                }};
    }

    void add(const Json& json, const Draft& defaults) {
        const Json* inherits = json.find("defaults");
        Draft draft = inherits == nullptr || read_.boolean(*inherits) ? defaults : Draft{};
        draft.test.where = json.where;
        draft.test.namesSource = false;
        // What a case says itself is not varied by the defaults' matrix.
        std::erase_if(draft.axes, [&](const Json* axis) {
            const Json* holder = isParam(*axis) ? json.find("params") : &json;
            return holder != nullptr && holder->find(axis->key.text) != nullptr;
        });
        layer(json, "a case", draft,
              {matrixField(draft),
               {"name", [&](const Json& v) { draft.test.name = word(v); }},
               {"description", [&](const Json& v) { read_.text(v); }},
               {"defaults", [](const Json&) {}}});

        std::size_t count = 1;
        for (const Json* axis : draft.axes) count = std::min(count * axis->items.size(), mostCases + 1);
        if (cases_.size() + count > mostCases)
            throw Error(Error::Cause::InvalidFile, "the suite has more than " + std::to_string(mostCases) + " cases",
                        json.where);
        for (std::size_t choice = 0; choice < count; ++choice) addVariant(draft, choice, count);
        if (std::ranges::none_of(std::span(cases_).last(count), [](const Case& each) { return each.file.empty(); }))
            warnOfDrawingKeys(json);
    }

    void warnOfDrawingKeys(const Json& json) {
        for (const char* key : {"size", "time", "frames", "fps", "pointer", "params", "quality", "optimize", "hdr"})
            if (const Json* given = json.find(key))
                diagnostics_.push_back(
                    {given->key.where, quote(key) + " does nothing, since a 'file' is not drawn", Severity::Warning});
    }

    /// The last axis changes fastest.
    void addVariant(Draft draft, std::size_t choice, std::size_t stride) {
        std::string variant;
        for (const Json* axis : draft.axes) {
            stride /= axis->items.size();
            const Json& value = axis->items[choice / stride % axis->items.size()];
            if (isParam(*axis))
                readParam(value, draft);
            else
                layer({.type = Json::Type::Object, .items = {value}}, "a matrix", draft);
            const std::string& key = axis->key.text;
            const bool inName = draft.test.name.empty() && (key == "chain" || key == "layout" || key == "file");
            if (!inName) variant += "," + key.substr(key.rfind('.') + 1) + "=" + label(value);
        }
        Case& test = draft.test;
        test.name = (test.name.empty() ? defaultName(test) : test.name) + variant;
        for (const auto& [param, value] : draft.params) test.stage.sets.push_back(param + "=" + value);
        // Some file systems ignore case.
        if (const auto [earlier, fresh] = lines_.emplace(lowerCase(test.name), test.where.line); !fresh)
            read_.error(test.where,
                        "the name '" + test.name + "' is taken by the case on line " + std::to_string(earlier->second));
        cases_.push_back(std::move(test));
    }

    static std::string defaultName(const Case& test) {
        if (!test.file.empty()) return stemOf(test.file);
        std::vector<std::string> stems(test.stage.compositors.size());
        std::ranges::transform(test.stage.compositors, stems.begin(), stemOf);
        return stems.empty() ? "empty" : join(stems, "+");
    }

    fs::path folder_;
    Diagnostics& diagnostics_;
    JsonReader read_;
    std::vector<Case> cases_;
    std::map<std::string, int> lines_;
    std::map<std::string, std::shared_ptr<const Image>> masks_;
};

/// The same path, so written that it ends in a name: not in "/", "." or "..".
fs::path namedFolder(const std::string& path) {
    const fs::path given = pathFromUtf8(path);
    const fs::path bare = given.has_filename() ? given : given.parent_path();
    std::error_code ignored;
    return bare.has_stem() && bare.stem() != "." && bare.stem() != ".." ? bare : fs::canonical(bare, ignored);
}

Suite loadFolder(const fs::path& folder) {
    std::map<std::string, Case> found;
    for (fs::recursive_directory_iterator item(folder, fs::directory_options::skip_permission_denied), end; item != end;
         ++item) {
        const bool hidden = pathToUtf8(item->path().filename()).starts_with('.');
        if (hidden) item.disable_recursion_pending();
        std::error_code ignored;
        if (hidden || item->is_directory(ignored) || !media::isPictureName(pathToUtf8(item->path()))) continue;
        const Case test{.name = pathToUtf8(item->path().lexically_relative(folder).replace_extension()),
                        .file = pathToUtf8(item->path())};
        if (const auto [other, fresh] = found.emplace(lowerCase(test.name), test); !fresh)
            throw Error(Error::Cause::InvalidFile, "it would share a baseline with '" + other->second.file + "'",
                        {test.file});
    }
    std::vector<Case> cases;
    cases.reserve(found.size());
    for (auto& [name, test] : found) cases.push_back(std::move(test));
    return {std::move(cases)};
}

} // namespace

Suite parseSuite(std::string bytes, const std::string& path) {
    Diagnostics diagnostics;
    const Json root = parseJson(std::move(bytes), path, diagnostics);
    std::vector<Case> cases = SuiteReader(path, diagnostics).cases(root);
    std::set<std::string> seen; // A matrix reads its values many times.
    std::erase_if(diagnostics, [&](const Diagnostic& each) { return !seen.insert(each.text()).second; });
    if (hasErrors(diagnostics)) throw Error(std::move(diagnostics));
    return {std::move(cases), std::move(diagnostics)};
}

SuiteFolders foldersOf(const std::string& path) {
    std::error_code ignored;
    const fs::path folder = namedFolder(path);
    // A folder of frames that is gone is known by the reports that it left.
    const bool isFolder = fs::exists(folder, ignored) ? fs::is_directory(folder, ignored)
                                                      : fs::exists(fs::path(folder) += ".report", ignored);
    const std::string stem = pathToUtf8(isFolder ? folder : fs::path(folder).replace_extension());
    return {stem + ".baselines", stem + ".report"};
}

void refuseLink(const std::string& folder, const std::string& hint) {
    if (std::error_code ignored; fs::is_symlink(pathFromUtf8(folder), ignored))
        throw Error(Error::Cause::BadRequest, "this is a link, which may lead anywhere" + hint, {folder});
}

Suite loadSuite(const std::string& path) {
    std::error_code ignored;
    if (fs::is_directory(pathFromUtf8(path), ignored)) return loadFolder(namedFolder(path));
    stage::requireFile(path);
    return parseSuite(DiskFileSystem().read(path, limits::textFileBytes).value_or(""), path);
}

} // namespace lacquer::regress
