#pragma once

#include <lacquer/json.hpp>

#include <map>
#include <memory>

namespace lacquer::reference {

/// A compositor as one view sees it. Its technique is chosen, it declares `input` and `output`, and each step names its
/// targets and its `source`.
struct Compositor : CompositorDesc {
    Json json;

    /// Null if it declares no such target.
    [[nodiscard]] const TargetDesc* target(const std::string& name) const;
};

/// Files in memory, by path.
class Files {
public:
    /// Turns JSON into a description. This is all that the reference shares with the product.
    using Reader = std::function<CompositorDesc(const std::string& text)>;

    explicit Files(Reader reader) : reader_(std::move(reader)) {}

    void save(const std::string& path, std::string bytes);
    [[nodiscard]] const std::string& operator[](const std::string& path) const { return bytes_.at(path); }
    [[nodiscard]] const std::map<std::string, std::string>& all() const { return bytes_; }
    /// Valid until the next `save`.
    [[nodiscard]] const Compositor& compositor(const std::string& path, const std::string& quality) const;

private:
    Reader reader_;
    std::map<std::string, std::string> bytes_;
    mutable std::map<std::pair<std::string, std::string>, Compositor> compositors_;
};

/// The one extension that the tests name and no device has.
inline constexpr const char* missingExtension = "GL_LACQUER_not_there";

/// "pyramid", of "pyramid[index + 1]".
[[nodiscard]] std::string withoutSubscripts(const std::string& name);
/// The member that has this key, or the object that has it as its "name", at any depth. Null if there is none.
[[nodiscard]] const Json* findNamed(const Json& json, const std::string& name);

} // namespace lacquer::reference
