// Limits which files a playlist may name. Playlists may come from untrusted uploads, and must not reach other
// people's videos.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "video/playlist/playlist.h"

namespace lockstep::playlist {

// Web servers refuse longer URIs, and file systems shorter paths.
inline constexpr size_t kMaxUriBytes = 8192;

class Folder {
 public:
  // Allows the folder of `playlist` and, unless it is empty, the folder `root`, including their subfolders.
  Folder(const std::string& playlist, const std::string& root,
         size_t most_kibibytes_of_names = kMaxKibibytesOfNames);

  bool holds(const std::string& path) const;

  // Returns the path that a URI in `playlist` stands for. Throws for a URL, and for a file that is not
  // allowed.
  std::string resolve(const std::string& playlist, std::string_view uri);

  // Throws once the names are too large in all. resolve() counts its own, so call this only for a copy.
  void count_name(const std::string& playlist, size_t bytes);

 private:
  // The roots have their symbolic links resolved.
  std::vector<std::filesystem::path> roots_;
  size_t most_kibibytes_of_names_;
  size_t bytes_of_names_ = 0;
};

// Throws if the playlist is not a regular file, or is too large.
std::string read_text(const std::string& playlist);

}  // namespace lockstep::playlist
