#include "scene/gltf_file.hpp"

#include <lacquer/detail/file_kind.hpp>
#include <lacquer/detail/text.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace lacquer::scene {
namespace {

constexpr std::size_t fileLimit = std::size_t{1} << 30;
constexpr std::size_t memoryLimit = std::size_t{4} << 30;

/// Those that a file may require. Materials of other kinds are drawn by their core properties.
bool isSupported(const std::string& extension) {
    return extension.starts_with("KHR_materials_") || extension == "KHR_texture_transform" ||
           extension == "KHR_mesh_quantization" || extension == "KHR_lights_punctual";
}

/// tinygltf copies JSON by recursion, so nesting is measured before it starts.
bool nestsTooDeep(std::string_view json) {
    int depth = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < json.size() && depth <= limits::jsonDepth; ++at) {
        const char letter = json[at];
        if (letter == '"') quoted = !quoted;
        if (quoted && letter == '\\') ++at;
        if (!quoted) depth += letter == '[' || letter == '{' ? 1 : letter == ']' || letter == '}' ? -1 : 0;
    }
    return depth > limits::jsonDepth;
}

template <class Number>
Number numberAt(const char* bytes) {
    Number number;
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

template <class Whole>
double wholeAt(const char* bytes, bool normalized) {
    const double number = numberAt<Whole>(bytes);
    return normalized ? std::max(number / std::numeric_limits<Whole>::max(), -1.0) : number;
}

struct ComponentType {
    int code;
    std::size_t bytes;
    double (*read)(const char*, bool);
};
constexpr std::array<ComponentType, 6> componentTypes{{
    {TINYGLTF_COMPONENT_TYPE_BYTE, 1, wholeAt<std::int8_t>},
    {TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE, 1, wholeAt<std::uint8_t>},
    {TINYGLTF_COMPONENT_TYPE_SHORT, 2, wholeAt<std::int16_t>},
    {TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, 2, wholeAt<std::uint16_t>},
    {TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, 4, wholeAt<std::uint32_t>},
    {TINYGLTF_COMPONENT_TYPE_FLOAT, 4, [](const char* bytes, bool) -> double { return numberAt<float>(bytes); }},
}};

/// In a URI a + is a +, but tinygltf decodes it as a space, as in a web form. So it is written as %2B.
std::string withPlusEscaped(std::string_view json) {
    constexpr std::string_view key = R"("uri")";
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = json.find(key); at != std::string_view::npos; at = json.find(key, at + key.size())) {
        const std::size_t open = json.find_first_not_of(" \t\r\n:", at + key.size());
        if (at < copied || open == std::string_view::npos || json[open] != '"' ||
            json.substr(open + 1).starts_with("data:"))
            continue;
        std::string uri(json.substr(open, json.find('"', open + 1) - open));
        result += json.substr(copied, open - copied);
        copied = open + uri.size();
        for (const char* plus : {"+", R"(\u002B)", R"(\u002b)"}) uri = replaceAll(uri, plus, "%2B");
        result += uri;
    }
    return result.append(json.substr(copied));
}

// A .glb file starts with five numbers. These are the places of the two that are lengths, and the JSON follows.
constexpr std::size_t glbLengthAt = 8;
constexpr std::size_t jsonLengthAt = 12;
constexpr std::size_t jsonStart = 20;

void replaceGlbJson(std::string& glb, std::size_t oldLength, std::string json) {
    json.append((oldLength - json.size()) % 4, ' '); // What follows must stay aligned.
    glb.replace(jsonStart, oldLength, json);
    for (const std::size_t at : {glbLengthAt, jsonLengthAt}) {
        const auto length = static_cast<std::uint32_t>(numberAt<std::uint32_t>(&glb[at]) + json.size() - oldLength);
        std::memcpy(&glb[at], &length, sizeof length);
    }
}

bool isFile(const std::string& path, void* /*gltfPath*/) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(pathFromUtf8(path), ignored);
}

std::string besideFile(const std::string& uri, void* gltfPath) {
    std::string name = uri;
    std::ranges::replace(name, '\\', '/');
    const auto beside = [&] {
        return pathToUtf8(pathFromUtf8(*static_cast<std::string*>(gltfPath)).parent_path() / pathFromUtf8(name));
    };
    if (!isFile(beside(), nullptr)) std::ranges::replace(name, '+', ' '); // Some exporters write + for a space.
    return beside();
}

bool readWhole(std::vector<unsigned char>* bytes, std::string* /*error*/, const std::string& path, void* /*gltfPath*/) {
    const std::optional<std::string> read = DiskFileSystem().read(path, fileLimit);
    if (read) bytes->assign(read->begin(), read->end());
    return read.has_value();
}

/// A template, because later versions of tinygltf have one more callback.
template <class Callbacks>
Callbacks diskCallbacks(std::string& gltfPath) {
    Callbacks callbacks{};
    callbacks.FileExists = isFile;
    callbacks.ExpandFilePath = besideFile;
    callbacks.ReadWholeFile = readWhole;
    callbacks.WriteWholeFile = [](auto*, const auto&, const auto&, void*) { return false; };
    callbacks.user_data = &gltfPath;
    if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
        callbacks.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string& path, void*) {
            *size = std::filesystem::file_size(pathFromUtf8(path));
            return true;
        };
    }
    return callbacks;
}

/// Keeps a picture undecoded. One in a buffer view is left there, because tinygltf has not checked its range.
bool keepBytes(tinygltf::Image* image, int, std::string*, std::string*, int, int, const unsigned char* bytes, int size,
               void*) {
    if (image->bufferView == -1) image->image.assign(bytes, bytes + size);
    return true;
}

/// tinygltf's complaints on one line, less those about properties that glTF makes optional.
std::string complaints(const std::string& log) {
    constexpr std::size_t longest = 200; // It quotes whole data URIs.
    std::string all;
    for (std::string line : split(log, "\n")) {
        if (all.size() >= longest) break;
        const auto has = [&](const char* words) { return line.find(words) != std::string::npos; };
        if (has("'inverseBindMatrices' property is missing") || has("'node' property is missing") ||
            has("`node` field is missing"))
            continue;
        if (line.starts_with("[json.")) line.erase(0, line.find("] ") + 2);
        all += (all.empty() ? "" : " ") + line.substr(0, longest);
    }
    return all;
}

} // namespace

std::string entryName(const char* list, std::size_t index) { return list + ("[" + std::to_string(index) + "]"); }

GltfFile::GltfFile(const std::string& path) : path_(path) {
    std::optional<std::string> bytes = DiskFileSystem().read(path, fileLimit);
    if (!bytes) throw Error(Error::Cause::BadRequest, "no such file", {path});
    refuseOtherKind(*bytes, path, FileKind::Model);
    parse(std::move(*bytes));
}

void GltfFile::parse(std::string bytes) {
    const bool binary = bytes.starts_with("glTF") && bytes.size() >= jsonStart;
    if (binary && numberAt<std::uint32_t>(&bytes[4]) != 2) refuse("only version 2 of glTF is supported");
    if (binary && numberAt<std::uint32_t>(&bytes[glbLengthAt]) > bytes.size()) refuse("the file is cut short");
    if (!binary) bytes = normalizeText(std::move(bytes), path_);
    const std::string_view json =
        binary ? std::string_view(bytes).substr(jsonStart, numberAt<std::uint32_t>(&bytes[jsonLengthAt])) : bytes;
    if (nestsTooDeep(json)) refuse("the JSON is nested more than " + std::to_string(limits::jsonDepth) + " deep");
    if (binary)
        replaceGlbJson(bytes, json.size(), withPlusEscaped(json));
    else
        bytes = withPlusEscaped(json);

    tinygltf::TinyGLTF parser;
    parser.SetFsCallbacks(diskCallbacks<tinygltf::FsCallbacks>(path_));
    parser.SetImageLoader(keepBytes, nullptr);
    const auto size = static_cast<unsigned>(bytes.size());
    bytes.append(8, '\0'); // tinygltf lets a binary chunk claim 8 bytes more than there are.
    std::string errors;
    std::string warnings;
    bool parsed = false;
    try {
        parsed = binary ? parser.LoadBinaryFromMemory(&model_, &errors, &warnings,
                                                      reinterpret_cast<const unsigned char*>(bytes.data()), size)
                        : parser.LoadASCIIFromString(&model_, &errors, &warnings, bytes.data(), size, "");
    } catch (const Error&) {
        throw;
    } catch (const std::exception& problem) {
        errors += problem.what();
    }

    // These come first, because they explain whatever else went wrong.
    if (!model_.asset.version.starts_with("2.")) refuse("only version 2 of glTF is supported");
    for (const std::string& extension : model_.extensionsRequired)
        if (!isSupported(extension))
            refuse("the file requires " + extension + ", which is not supported; export it without");
    if (const std::string problems = complaints(parsed ? errors : errors + warnings); !parsed || !problems.empty())
        refuse("not valid glTF: " + (problems.empty() ? "a required property is missing" : problems));
}

void GltfFile::refuse(const std::string& message) const { throw Error(Error::Cause::InvalidFile, message, {path_}); }

std::size_t GltfFile::checked(int index, std::size_t count, const char* list, const std::string& user) const {
    if (index < 0 || static_cast<std::size_t>(index) >= count)
        refuse(user + " refers to " + list + "[" + std::to_string(index) + "], but the file has " +
               std::to_string(count));
    return static_cast<std::size_t>(index);
}

void GltfFile::spend(std::size_t count, std::size_t bytesEach) {
    if (bytesEach > 0 && count > (memoryLimit - spent_) / bytesEach)
        refuse("the scene needs more than the limit of " + std::to_string(memoryLimit >> 30) + " GiB");
    spent_ += count * bytesEach;
}

std::string_view GltfFile::viewBytes(int view, const std::string& user) const {
    const tinygltf::BufferView& range = at(model_.bufferViews, view, "bufferViews", user);
    const std::string name = entryName("bufferViews", view);
    const std::vector<unsigned char>& data = at(model_.buffers, range.buffer, "buffers", name).data;
    if (range.byteOffset > data.size() || range.byteLength > data.size() - range.byteOffset)
        refuse(name + " reaches past the end of its buffer");
    return {reinterpret_cast<const char*>(data.data()) + range.byteOffset, range.byteLength};
}

std::vector<double> GltfFile::read(const Run& run, const std::string& user) {
    const auto type = std::ranges::find(componentTypes, run.componentType, &ComponentType::code);
    if (type == componentTypes.end())
        refuse(user + " has the unknown componentType " + std::to_string(run.componentType));
    const std::string_view bytes = viewBytes(run.view, user);
    const std::size_t element = run.width * type->bytes;
    const std::size_t stride = std::max(element, model_.bufferViews[run.view].byteStride);
    if (run.offset > bytes.size() || element > bytes.size() - run.offset ||
        run.count - 1 > (bytes.size() - run.offset - element) / stride)
        refuse(user + " reaches past the end of " + entryName("bufferViews", run.view));

    std::vector<double> numbers(run.count * run.width);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] =
            type->read(&bytes[run.offset + i / run.width * stride + i % run.width * type->bytes], run.normalized);
        if (!std::isfinite(numbers[i])) refuse(user + " holds a NaN or an infinity");
    }
    return numbers;
}

std::vector<double> GltfFile::numbers(int accessor, std::size_t width, const std::string& user) {
    const tinygltf::Accessor& source = at(model_.accessors, accessor, "accessors", user);
    const std::string name = entryName("accessors", accessor);
    if (tinygltf::GetNumComponentsInType(source.type) != static_cast<int>(width))
        refuse(user + " needs " + std::to_string(width) + " numbers an element, which " + name + " does not have");
    if (source.count == 0) refuse(name + " is empty");
    spend(source.count, width * sizeof(double));

    Run run{source.bufferView, source.byteOffset, source.count, width, source.componentType, source.normalized};
    std::vector<double> all = source.bufferView != -1 ? read(run, name) : std::vector<double>(source.count * width);
    if (!source.sparse.isSparse) return all;

    const auto& sparse = source.sparse;
    run.view = sparse.values.bufferView;
    run.offset = static_cast<std::size_t>(sparse.values.byteOffset);
    run.count = static_cast<std::size_t>(sparse.count);
    if (run.count > source.count) refuse(name + " has more sparse elements than elements");
    const std::vector<double> values = read(run, name + ".sparse");
    const std::vector<double> places =
        read({sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset), run.count, 1,
              sparse.indices.componentType, false},
             name + ".sparse");
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (places[i] < 0 || places[i] >= static_cast<double>(source.count))
            refuse(name + " has a sparse index past its end");
        std::copy_n(&values[i * width], width, &all[static_cast<std::size_t>(places[i]) * width]);
    }
    return all;
}

double GltfFile::inRange(double number, const std::string& user) const {
    if (std::abs(number) > std::numeric_limits<float>::max()) refuse(user + " holds a number that is too large");
    return number;
}

glm::dvec4 GltfFile::vector(const std::vector<double>& numbers, std::size_t count, const glm::dvec4& otherwise,
                            const std::string& user) const {
    if (!numbers.empty() && numbers.size() != count) refuse(user + " needs " + std::to_string(count) + " numbers");
    glm::dvec4 result = otherwise;
    for (int i = 0; const double number : numbers) result[i++] = inRange(number, user);
    return result;
}

Image GltfFile::image(int index, const std::string& user) {
    const tinygltf::Image& source = at(model_.images, index, "images", user);
    const std::string name = entryName("images", index);
    const std::string_view bytes =
        source.bufferView != -1
            ? viewBytes(source.bufferView, name)
            : std::string_view(reinterpret_cast<const char*>(source.image.data()), source.image.size());
    const std::string uri = replaceAll(source.uri, "%2B", "+");
    if (bytes.empty()) refuse(name + ": the picture '" + uri + "' is missing");
    Image picture;
    try {
        picture = decodeImage(bytes, uri, ReadAs::Stored);
    } catch (const Error& error) {
        refuse(name + (uri.empty() ? "" : " ('" + uri + "')") + ": " + error.diagnostics().front().message);
    }
    spend(picture.bytes.size(), 1);
    return picture.format == Format::Rgba8 ? picture : picture.converted(Format::Rgba8, picture.space);
}

} // namespace lacquer::scene
