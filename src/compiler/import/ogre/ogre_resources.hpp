#pragma once

#include "import/ogre/ogre_script.hpp"

namespace lacquer::importing {

/// The files beside a script and under the search folders, which OGRE knows by their bare names, and what the
/// scripts among them define. Of two with one name, the nearer to whatever asks is taken.
class OgreResources {
public:
    /// `text` is the requested script's. Throws Error.
    OgreResources(Bundle& bundle, std::string_view text);

    /// The requested script.
    [[nodiscard]] const ScriptNode& script() const { return scripts_.front(); }

    [[nodiscard]] std::optional<std::string> findFile(const std::string& name, const Location& from) const;
    /// The same, but throws Error if there is none. `what` is for the message.
    [[nodiscard]] std::string file(const std::string& name, const std::string& what, const Location& from) const;

    /// The top-level block of that keyword and name, with what it inherits and with its variables expanded.
    [[nodiscard]] std::optional<ScriptNode> find(std::string_view keyword, const std::string& name,
                                                 const Location& from) const;
    /// The same, but throws Error if there is none.
    [[nodiscard]] ScriptNode get(std::string_view keyword, const std::string& name, const Location& from) const;

private:
    /// Any keyword matches an empty one.
    [[nodiscard]] const ScriptNode* nearest(std::string_view keyword, const std::string& name,
                                            const Location& from) const;
    [[nodiscard]] std::vector<const ScriptNode*> visibleScripts(const std::string& path) const;
    void applyBases(ScriptNode& node, int depth, std::size_t& budget) const;
    [[noreturn]] void failMissing(std::string_view keyword, const std::string& name, const Location& from) const;

    std::multimap<std::string, std::string> files_; ///< From a name in lower case to paths.
    std::vector<ScriptNode> scripts_;
    Diagnostics unreadable_; ///< Why the other scripts are not among them.
};

} // namespace lacquer::importing
