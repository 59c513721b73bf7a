// Limits which files a playlist may name. Playlists may come from untrusted uploads, and must not reach other
// people's videos.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::playlist {

class Folder {
 public:
  // Allows the folder of `playlist` and, unless it is empty, the folder `root`, including their subfolders.
  Folder(const std::string& playlist, const std::string& root);

  bool holds(const std::string& path) const;

  // Returns the path that a URI in `playlist` stands for. Throws for a URL, and for a file that is not
  // allowed.
  std::string resolve(const std::string& playlist, std::string_view uri) const;

 private:
  // The roots have their symbolic links resolved.
  std::vector<std::filesystem::path> roots_;
};

// Throws if the playlist is not a regular file, or is too large.
std::string read_text(const std::string& playlist);

}  // namespace lockstep::playlist
