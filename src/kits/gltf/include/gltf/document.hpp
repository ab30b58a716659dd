#pragma once

#include <gltf/entry.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace lacquer::gltf {

/// How an accessor stores each number. The values are glTF's.
enum class Component : std::uint16_t {
    Byte = 5120,
    UnsignedByte = 5121,
    Short = 5122,
    UnsignedShort = 5123,
    UnsignedInt = 5125,
    Float = 5126,
};

/// What an accessor is for. The values are glTF's targets.
enum class Usage : std::uint16_t { Other = 0, Vertices = 34962, Indices = 34963 };

struct AccessorDesc {
    std::size_t width = 1; ///< Numbers in an element: 1 to 4, or 16.
    Component component = Component::Float;
    bool normalized = false; ///< Whole components stand for 0 to 1, or -1 to 1.
    Usage usage = Usage::Other;
    bool bounds = false; ///< Gives it `min` and `max`, which positions and the times of keys need.
};

/// A glTF 2.0 file, as its own JSON and the bytes of its buffers. Whatever is not edited is written back as it was
/// read, extensions and extras too. Any call throws Error for what is wrong in the file.
///
///     Document model("in.glb");
///     const std::size_t copy = model.copyMaterial(0);
///     model.json()["materials"][copy]["occlusionTexture"] = {{"index", model.addTexture(model.addImage(png))}};
///     model.json()["meshes"][0]["primitives"][0]["material"] = copy;
///     model.save("out.glb");
class Document {
public:
    /// Reads a .glb or .gltf file and its buffers. Pictures are read when they are asked for.
    explicit Document(const std::string& path);
    /// The same, for a file whose bytes are at hand. It need not be on the disk.
    Document(const std::string& path, std::string bytes);
    /// A copy shares the bytes, so it costs only the JSON.
    Document(const Document& other);
    Document& operator=(const Document&) = delete;
    ~Document();

    [[nodiscard]] const std::string& path() const { return path_; }
    [[noreturn]] void refuse(const std::string& message) const;
    /// For a file that requires an extension which the caller cannot read.
    [[noreturn]] void refuseExtension(const std::string& name) const;
    /// Counts memory that is about to be taken, up to 4 GiB. A small file can ask for any amount.
    void spend(std::size_t count, std::size_t bytesEach) const;

    /// A top-level key, for checked reading.
    [[nodiscard]] Entry operator[](const std::string& key) const;
    /// An accessor's numbers, all finite. Each of its elements must have `width` of them. `user` is what needs them.
    [[nodiscard]] std::vector<double> numbers(const Entry& accessor, std::size_t width, const std::string& user) const;
    /// The same for the accessor that `reference`, such as `primitive["indices"]`, names.
    [[nodiscard]] std::vector<double> numbersAt(const Entry& reference, std::size_t width) const;
    /// How many bytes of the buffers hold an accessor.
    [[nodiscard]] std::size_t storedBytes(const Entry& accessor) const;
    /// The picture file of an item of `images`, undecoded.
    [[nodiscard]] std::string imageBytes(const Entry& image) const;

    /// For any edit. Leave the lists `buffers` and `bufferViews` alone, and remove no accessor: `encode` does.
    [[nodiscard]] nlohmann::json& json() { return *json_; }
    [[nodiscard]] const nlohmann::json& json() const { return *json_; }
    /// Each of these adds an item to a list of the file, and gives its index.
    std::size_t append(const char* list, nlohmann::json item);
    std::size_t addAccessor(std::span<const double> numbers, const AccessorDesc& desc);
    /// `bytes` are a PNG or JPEG file.
    std::size_t addImage(std::string_view bytes, const std::string& name = {});
    /// The old picture's bytes are not written again.
    void replaceImage(std::size_t image, std::string_view bytes);
    std::size_t addTexture(std::size_t image, std::optional<std::size_t> sampler = {});
    /// With no index, of glTF's default material.
    std::size_t copyMaterial(std::optional<std::size_t> index);
    /// Lists it in `extensionsUsed`.
    void useExtension(const std::string& name);

    /// The bytes of a file that is to lie at `path`, whose name must end in .glb or .gltf. The buffers go inside it. So
    /// do a .glb file's pictures; a .gltf file names them where they are. Accessors that lost their last user to an
    /// edit are left out.
    [[nodiscard]] std::string encode(const std::string& path) const;
    /// Throws Error if `path` has another ending, is write-protected, or is this file, or one of its buffers or
    /// pictures.
    void requireSafeToWrite(const std::string& path) const;
    /// Checks that, and writes the whole file or nothing.
    void save(const std::string& path) const;

private:
    friend class Packer;
    struct Run;

    void readBuffers(std::string_view binaryChunk);
    /// Of a bufferView, or of anything else that has its `buffer`, `byteOffset` and `byteLength`.
    [[nodiscard]] std::string_view viewBytes(const Entry& view) const;
    [[nodiscard]] std::vector<double> read(const Entry& place, const Run& run) const;
    /// Gives their offset in `added_`.
    std::size_t store(std::string_view bytes);
    std::size_t addView(std::string_view bytes);

    std::string path_;
    std::unique_ptr<nlohmann::json> json_;
    std::vector<std::shared_ptr<const std::string>> buffers_; ///< Those of the file. `added_` is the one after them.
    std::string added_;
    std::optional<std::size_t> sharedView_; ///< The bufferView that ends `added_`, if more accessors can join it.
    std::vector<bool> usedAtFirst_;         ///< For each accessor of the file as it was read.
    mutable std::size_t spent_ = 0;
};

} // namespace lacquer::gltf
