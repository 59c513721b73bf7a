#include "video/playlist/folder.h"

#include <algorithm>
#include <charconv>
#include <fstream>

#include "core/os/descriptor.h"
#include "video/playlist/messages.h"
#include "video/playlist/playlist.h"

namespace lockstep::playlist {
namespace {

namespace fs = std::filesystem;

// What a web server would look for. FFmpeg on Windows writes backslashes between folders.
std::string served_name(std::string_view uri) {
  uri = uri.substr(0, uri.find_first_of("?#"));
  std::string name;
  for (size_t at = 0; at < uri.size(); ++at) {
    const std::string_view digits = uri.substr(at + 1, 2);
    unsigned char byte = 0;
    if (uri[at] == '%' &&
        std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr == digits.data() + 2 &&
        byte != 0) {
      name += static_cast<char>(byte);
      at += digits.size();
    } else {
      name += uri[at] == '\\' ? '/' : uri[at];
    }
  }
  return name;
}

}  // namespace

Folder::Folder(const std::string& playlist, const std::string& root)
    : roots_{fs::canonical(fs::absolute(playlist).parent_path())} {
  if (root.empty()) return;
  std::error_code unreadable;
  if (!fs::is_directory(root, unreadable)) fail(kBadRoot, root);
  roots_.push_back(fs::canonical(root));
}

bool Folder::holds(const std::string& path) const {
  std::error_code unresolved;
  const fs::path place = fs::weakly_canonical(fs::absolute(path), unresolved);
  return !unresolved && std::ranges::any_of(roots_, [&](const fs::path& root) {
    return std::ranges::mismatch(root, place).in1 == root.end();
  });
}

std::string Folder::resolve(const std::string& playlist, std::string_view uri) const {
  if (is_url(uri) || uri.starts_with("//")) fail(kUrlInPlaylist, playlist, uri);
  if (uri.find('\0') != std::string_view::npos)
    fail(kInvalidPlaylist, playlist, "a name in it has a zero byte");
  // Packagers write a file's name as it is, and others escape it as a URI.
  const fs::path folder = fs::path(playlist).parent_path();
  std::error_code unreadable;
  std::string path = fs::exists(folder / uri, unreadable) ? folder / uri : folder / served_name(uri);
  if (!holds(path)) fail(kOutsideFolder, playlist, uri);
  return path;
}

std::string read_text(const std::string& playlist) {
  constexpr uintmax_t kMaxMebibytes = 32;
  std::error_code problem;
  const uintmax_t size = fs::file_size(playlist, problem);
  if (problem == std::errc::not_supported) fail(kInvalidPlaylist, playlist, "it is no regular file");
  errno = problem.value();
  if (problem) fail_with_errno("open", playlist);
  if (size > kMaxMebibytes << 20) fail(kPlaylistTooLarge, playlist, kMaxMebibytes, "MiB");
  std::string text(size, '\0');
  if (!std::ifstream(playlist, std::ios::binary).read(text.data(), std::ssize(text)))
    fail_with_errno("read", playlist);
  return text;
}

}  // namespace lockstep::playlist
