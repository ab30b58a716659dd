#include "model/pack.hpp"

#include "base/archive.hpp"
#include "base/paths.hpp"

#include <utility>

#include <bit>
#include <cstring>

namespace lacquer::model {
namespace {

/// Raise it when what is saved changes its meaning, as when an enum is renumbered, or a blank of a translation is
/// added.
constexpr std::uint32_t packVersion = 1;

struct PackHeader {
    std::uint32_t version = packVersion;
    std::uint64_t fields = 0;
    std::uint64_t checksum = 0; ///< Of all that follows the header.
};

/// Entries with the same bytes share them.
struct PackIndex {
    struct Entry {
        std::uint64_t keySize = 0;
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };
    std::vector<Entry> entries; ///< Their keys follow the index, and then their bytes.
};

// It changes with the fields of whatever a pack holds, and with the sizes and byte order of numbers.
std::uint64_t fieldsHash() {
    const std::string bytes =
        save(Definition{}) + save(Technique{}) + save(Target{}) + save(Step{}) + save(Binding{}) + save(Input{}) +
        save(UniformSource{}) + save(Upload{}) + save(Term{}) + save(SharedTarget{}) + save(ParamDesc{}) +
        save(ImageDesc{}) + save(TargetDesc{}) + save(BufferDesc{}) + save(InputDesc{}) + save(StencilDesc{}) +
        save(DrawArguments{}) + save(shader::Module{}) + save(shader::Uniform{}) + save(shader::Sampler{}) +
        save(shader::BlockMember{}) + save(shader::StorageImage{}) + save(shader::Port{}) + save(Picture{}) +
        save(ViewDesc{}) + save(UseDesc{}) + save(Camera{}) + save(TextureTargetDesc{});
    return hashBytes(bytes.data(), bytes.size());
}

std::string nameKey(const Text& name) { return isBare(name) ? name.text : pathBeside(name); }

std::uint64_t codeHash(const shader::Module& module) {
    return fingerprint(module.spirv, module.samplers, module.images);
}

} // namespace

// Pictures make packs large, so it takes eight bytes at a time. Each round can be undone, so no single word is lost.
std::uint64_t packChecksum(std::string_view body) {
    std::uint64_t sum = body.size();
    for (std::uint64_t word = 0; body.size() >= sizeof word; body.remove_prefix(sizeof word)) {
        std::memcpy(&word, body.data(), sizeof word);
        sum = std::rotl(sum ^ word, 29) * 0x9e3779b97f4a7c15;
    }
    return hashBytes(body.data(), body.size(), sum);
}

std::string writePack(const PackEntries& entries) {
    PackIndex index;
    std::string keys;
    std::string data;
    std::map<std::string_view, std::size_t> offsets;
    for (const auto& [key, bytes] : entries) {
        const auto [offset, isNew] = offsets.try_emplace(bytes, data.size());
        if (isNew) data += bytes;
        keys += key;
        index.entries.push_back({key.size(), offset->second, bytes.size()});
    }
    const std::string body = save(index) + keys + data;
    return std::string(packMagic) + save(PackHeader{packVersion, fieldsHash(), packChecksum(body)}) + body;
}

std::map<std::string_view, std::string_view> readPack(std::string_view bytes, const std::string& path) {
    const auto refuse = [&](const std::string& why) { throw Error(Error::Cause::InvalidFile, why, {path}); };
    const auto take = [&](std::uint64_t size) {
        if (size > bytes.size()) refuse("the pack is damaged: it ends too soon");
        return std::exchange(bytes, bytes.substr(size)).substr(0, size);
    };
    if (!bytes.starts_with(packMagic)) refuse("this is no pack; 'lacquer pack' makes one");
    take(packMagic.size());
    const auto header = load<PackHeader>(take(save(PackHeader{}).size()));
    if (header.version > packVersion)
        refuse("the pack has version " + std::to_string(header.version) +
               ", and this release of Lacquer reads version " + std::to_string(packVersion) + "; use a newer one");
    if (header.checksum != packChecksum(bytes)) refuse("the pack is damaged: its checksum is wrong");
    if (header.version != packVersion || header.fields != fieldsHash())
        refuse("the pack was made by another release of Lacquer, or on another kind of processor; make it again");

    const auto index = load<PackIndex>(bytes);
    take(save(index).size());
    std::vector<std::string_view> keys;
    keys.reserve(index.entries.size());
    for (const PackIndex::Entry& entry : index.entries) keys.push_back(take(entry.keySize));
    std::map<std::string_view, std::string_view> entries;
    for (std::size_t at = 0; const auto& [keySize, offset, size] : index.entries) {
        if (offset > bytes.size() || size > bytes.size() - offset)
            refuse("the pack is damaged: an entry lies outside it");
        entries[keys[at++]] = bytes.substr(offset, size);
    }
    return entries;
}

std::string packed::compositor(const Text& name) { return "compositor " + nameKey(name); }

std::string packed::layout(const Text& name) { return "layout " + nameKey(name); }

std::string packed::joined(std::span<const Definition* const> members) {
    std::string key = "joined";
    for (const Definition* member : members) key += identity(member->hash);
    return key;
}

std::string packed::binding(const Definition& definition, const Step& step, const std::string& macros) {
    return "binding" + identity(fingerprint(definition.hash, step, macros));
}

std::string packed::picture(const PictureRequest& request) { return "picture" + identity(request.key()); }

std::string packed::translation(const shader::Module& module, shader::Dialect dialect) {
    return "glsl" + identity(codeHash(module), dialect.version, dialect.es);
}

std::string packed::support(const shader::Module& module, shader::Dialect dialect) {
    return "support" + identity(codeHash(module), dialect.version, dialect.es);
}

} // namespace lacquer::model
