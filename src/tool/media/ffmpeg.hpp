#pragma once

// What reading and writing a video both say to ffmpeg.

#include "media/process.hpp"

#include <lacquer/detail/text.hpp>

#include <fmt/format.h>

namespace lacquer::media {

using Arguments = std::vector<std::string>;

/// Adds options, which have spaces between them. A file's name must never pass through here.
inline void addWords(Arguments& arguments, std::string_view words) {
    for (std::string& word : split(words)) arguments.push_back(std::move(word));
}

/// With this before it, no name can be taken for an option or a URL.
[[nodiscard]] inline std::string fileArgument(const std::string& path) { return "file:" + path; }

/// Only real containers are opened, since a playlist with a video's name could name any other file.
inline void addInput(Arguments& arguments, const std::string& path, double startSeconds = 0) {
    if (startSeconds > 0) addWords(arguments, fmt::format("-ss {:.6f}", startSeconds));
    addWords(arguments, "-protocol_whitelist file -format_whitelist mov,matroska,avi,gif,mpeg,mpegts,mxf,ogg -i");
    arguments.push_back(fileArgument(path));
}

/// The first line of the program's messages, less the "[h264 @ 0x5f00]" that may start it.
[[nodiscard]] inline std::string reasonOf(const Process::Ending& ending) {
    const std::vector<std::string> lines = split(ending.messages, "\r\n");
    if (lines.empty()) return "ffmpeg stopped";
    return std::string(trim(lines[0].substr(lines[0].starts_with('[') ? lines[0].find(']') + 1 : 0)));
}

} // namespace lacquer::media
