// Reading a file, and adding to it.

#include "components.hpp"
#include "references.hpp"
#include "uri.hpp"

#include <lacquer/detail/file_kind.hpp>
#include <lacquer/detail/text.hpp>
#include <lacquer/files.hpp>

#include <nlohmann/json.hpp>

#include <cassert>

namespace lacquer::gltf {
namespace {

constexpr std::size_t memoryLimit = std::size_t{4} << 30;

std::string readModel(const std::string& path) {
    std::optional<std::string> bytes = DiskFileSystem().read(path, fileLimit);
    if (!bytes) throw Error(Error::Cause::BadRequest, "no such file", {path});
    return std::move(*bytes);
}

/// JSON is copied and written by recursion, so its nesting is measured first.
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

struct Chunks {
    std::string_view json;
    std::string_view binary{};
};

Chunks splitGlb(const Document& document, std::string_view bytes) {
    if (bytes.size() < glbHeaderBytes + chunkHeaderBytes) document.refuse("the file is cut short");
    if (numberAt<std::uint32_t>(&bytes[4]) != 2) document.refuse("only version 2 of glTF is supported");
    if (numberAt<std::uint32_t>(&bytes[8]) > bytes.size()) document.refuse("the file is cut short");
    bytes.remove_prefix(glbHeaderBytes);
    const auto takeChunk = [&] {
        const std::size_t length = numberAt<std::uint32_t>(&bytes.front());
        if (length > bytes.size() - chunkHeaderBytes) document.refuse("the file is cut short");
        const std::string_view chunk = bytes.substr(chunkHeaderBytes, length);
        bytes.remove_prefix(chunkHeaderBytes + length);
        return chunk;
    };
    Chunks chunks{takeChunk()};
    if (bytes.size() >= chunkHeaderBytes && bytes.substr(4, 4) == binaryChunkKind) chunks.binary = takeChunk();
    return chunks;
}

nlohmann::json parseModelJson(const Document& document, std::string_view text) {
    if (nestsTooDeep(text))
        document.refuse("the JSON is nested more than " + std::to_string(limits::jsonDepth) + " deep");
    try {
        return nlohmann::json::parse(text);
    } catch (const nlohmann::json::exception& problem) {
        constexpr std::size_t longest = 200; // It quotes whole data URIs.
        const std::string message = problem.what();
        document.refuse("not valid glTF: " + message.substr(message.find("] ") + 2, longest));
    }
}

} // namespace

Document::Document(const std::string& path) : Document(path, readModel(path)) {}

Document::Document(const std::string& path, std::string bytes) : path_(path) {
    refuseOtherKind(bytes, path, FileKind::Model);
    const bool binary = bytes.starts_with("glTF");
    if (!binary) bytes = normalizeText(std::move(bytes), path);
    const Chunks chunks = binary ? splitGlb(*this, bytes) : Chunks{bytes};
    json_ = std::make_unique<nlohmann::json>(parseModelJson(*this, chunks.json));

    if (!json_->is_object() || !(*this)["asset"]["version"].text().starts_with("2."))
        refuse("only version 2 of glTF is supported");
    for (const Entry& extension : (*this)["extensionsRequired"].items())
        if (extension.text().ends_with("_compression")) refuseExtension(extension.text());
    readBuffers(chunks.binary);
    usedAtFirst_ = referredTo(accessorReferences(*json_), (*this)["accessors"].count());
}

Document::Document(const Document& other)
    : path_(other.path_), json_(std::make_unique<nlohmann::json>(*other.json_)), buffers_(other.buffers_),
      added_(other.added_), sharedView_(other.sharedView_), usedAtFirst_(other.usedAtFirst_) {}

Document::~Document() = default;

void Document::readBuffers(std::string_view binaryChunk) {
    for (const Entry& buffer : (*this)["buffers"].items()) {
        const std::string uri = buffer["uri"].text();
        std::optional<std::string> bytes =
            uri.empty() ? std::string(buffers_.empty() ? binaryChunk : "") : readUri(uri, path_);
        if (!bytes) buffer.refuse(isDataUri(uri) ? "is not base64" : "is in the missing file " + quote(uri));
        const std::size_t length = buffer["byteLength"].whole();
        if (length > bytes->size()) buffer.refuse("is cut short");
        spend(bytes->size(), 1);
        bytes->resize(length);
        buffers_.push_back(std::make_shared<const std::string>(std::move(*bytes)));
    }
}

void Document::refuse(const std::string& message) const { throw Error(Error::Cause::InvalidFile, message, {path_}); }

void Document::refuseExtension(const std::string& name) const {
    refuse("the file requires " + name + ", which is not supported; export it without");
}

void Document::spend(std::size_t count, std::size_t bytesEach) const {
    if (bytesEach > 0 && count > (memoryLimit - spent_) / bytesEach)
        refuse("the scene needs more than the limit of " + std::to_string(memoryLimit >> 30) + " GiB");
    spent_ += count * bytesEach;
}

Entry Document::operator[](const std::string& key) const { return Entry(*this, json_.get(), {})[key]; }

std::string_view Document::viewBytes(const Entry& view) const {
    const std::size_t buffer = view["buffer"].index("buffers");
    const std::string_view data = buffer < buffers_.size() ? *buffers_[buffer] : added_;
    const std::size_t offset = view["byteOffset"].whole(0);
    const std::size_t length = view["byteLength"].whole();
    if (offset > data.size() || length > data.size() - offset) view.refuse("reaches past the end of its buffer");
    return data.substr(offset, length);
}

std::string Document::imageBytes(const Entry& image) const {
    if (image["bufferView"]) return std::string(viewBytes(image["bufferView"].follow("bufferViews")));
    const std::string uri = image["uri"].text();
    std::optional<std::string> bytes = uri.empty() ? std::nullopt : readUri(uri, path_);
    if (!bytes && isDataUri(uri)) image.refuse("is not base64");
    if (!bytes) refuse(image.name() + ": the picture " + quote(uri) + " is missing");
    return std::move(*bytes);
}

std::size_t Document::append(const char* list, nlohmann::json item) {
    const std::size_t index = (*this)[list].count();
    json()[list].push_back(std::move(item));
    return index;
}

std::size_t Document::store(std::string_view bytes) {
    if ((*this)["buffers"].count() == buffers_.size()) append("buffers", nlohmann::json::object());
    const std::size_t offset = aligned(added_.size());
    added_.resize(offset);
    added_ += bytes;
    return offset;
}

std::size_t Document::addView(std::string_view bytes) {
    sharedView_.reset();
    return append("bufferViews",
                  {{"buffer", buffers_.size()}, {"byteOffset", store(bytes)}, {"byteLength", bytes.size()}});
}

std::size_t Document::addImage(std::string_view bytes, const std::string& name) {
    assert(!mimeType(bytes).empty());
    nlohmann::json image{{"bufferView", addView(bytes)}, {"mimeType", mimeType(bytes)}};
    if (!name.empty()) image["name"] = name;
    return append("images", std::move(image));
}

void Document::replaceImage(std::size_t image, std::string_view bytes) {
    assert(!mimeType(bytes).empty());
    const Entry source = (*this)["images"].item(image);
    const Entry old = source["bufferView"];
    if (!source.isObject() || (old && !old.follow("bufferViews").isObject())) source.refuse("is damaged");
    const std::size_t view = old ? old.index("bufferViews") : addView({});
    sharedView_.reset();
    const std::size_t offset = store(bytes);
    json()["bufferViews"][view].update(
        {{"buffer", buffers_.size()}, {"byteOffset", offset}, {"byteLength", bytes.size()}});
    json()["images"][image].erase("uri");
    json()["images"][image].update({{"bufferView", view}, {"mimeType", mimeType(bytes)}});
}

std::size_t Document::addTexture(std::size_t image, std::optional<std::size_t> sampler) {
    nlohmann::json texture{{"source", image}};
    if (sampler) texture["sampler"] = *sampler;
    return append("textures", std::move(texture));
}

std::size_t Document::copyMaterial(std::optional<std::size_t> index) {
    return append("materials", index ? json().at("materials").at(*index) : nlohmann::json::object());
}

void Document::useExtension(const std::string& name) {
    for (const Entry& used : (*this)["extensionsUsed"].items())
        if (used.text() == name) return;
    append("extensionsUsed", name);
}

} // namespace lacquer::gltf
