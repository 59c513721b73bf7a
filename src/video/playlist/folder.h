// The files that a playlist may name. Playlists come with uploads, so one must not reach other people's
// videos.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::playlist {

class Folder {
 public:
  // Allows the folder of `playlist` and, unless it is empty, `root`, each with all that lies below it.
  Folder(const std::string& playlist, const std::string& root);

  bool holds(const std::string& path) const;

  // The path that a URI in `playlist` stands for. Throws for a URL, and for a file that is not allowed.
  std::string resolve(const std::string& playlist, std::string_view uri) const;

 private:
  std::vector<std::filesystem::path> roots_;  // without links
};

// Throws if it is no regular file, or too large for a playlist.
std::string read_text(const std::string& playlist);

}  // namespace lockstep::playlist
