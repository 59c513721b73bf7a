#include "video/playlist/folder.h"

#include <algorithm>
#include <charconv>
#include <fstream>

#include "core/os/paths.h"
#include "core/os/system_error.h"
#include "video/playlist/messages.h"
#include "video/playlist/playlist.h"

namespace lockstep::playlist {
namespace {

namespace fs = std::filesystem;

// Returns the file name that a web server would look for. Backslashes count as slashes, since FFmpeg on
// Windows writes them.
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

// True for a network path. Merely looking for such a file would make Windows contact the server with the
// user's credentials.
bool names_server(std::string name) {
  std::ranges::replace(name, '\\', '/');
  return name.starts_with("//") || name.starts_with(R"(/??/)");
}

}  // namespace

Folder::Folder(const std::string& playlist, const std::string& root, size_t most_kibibytes_of_names)
    : most_kibibytes_of_names_(most_kibibytes_of_names) {
  const auto add = [this](const std::string& folder) {
    if (const std::optional<fs::path> place = os::real_path(folder)) roots_.push_back(*place);
  };
  add(fs::absolute(playlist).parent_path().string());
  if (root.empty()) return;
  std::error_code unreadable;
  if (!fs::is_directory(root, unreadable)) fail(kBadRoot, root);
  add(root);
}

bool Folder::holds(const std::string& path) const {
  const std::optional<fs::path> place = os::real_path(path);
  return place && std::ranges::any_of(roots_, [&](const fs::path& root) {
           return std::ranges::mismatch(root, *place).in1 == root.end();
         });
}

std::string Folder::resolve(const std::string& playlist, std::string_view uri) {
  if (uri.size() > kMaxUriBytes) fail(kPlaylistTooLarge, playlist, kMaxUriBytes, "bytes in a name");
  if (is_url(uri) || names_server(std::string(uri)) || names_server(served_name(uri)))
    fail(kUrlInPlaylist, playlist, uri);
  if (uri.find('\0') != std::string_view::npos)
    fail(kInvalidPlaylist, playlist, "a name in it has a zero byte");
  // Some packagers write a file's name as it is and others escape it as a URI, so both are tried.
  const fs::path folder = fs::path(playlist).parent_path();
  std::error_code unreadable;
  std::string path =
      (fs::exists(folder / uri, unreadable) ? folder / uri : folder / served_name(uri)).string();
  if (path.empty()) fail(kInvalidPlaylist, playlist, "a name in it is empty");
  if (!holds(path)) fail(kOutsideFolder, playlist, uri);
  count_name(playlist, std::max(path.size(), uri.size()));
  return path;
}

void Folder::count_name(const std::string& playlist, size_t bytes) {
  bytes_of_names_ += bytes;
  if (bytes_of_names_ > most_kibibytes_of_names_ << 10)
    fail(kPlaylistTooLarge, playlist, most_kibibytes_of_names_, "KiB of file names");
}

std::string read_text(const std::string& playlist) {
  constexpr uintmax_t kMaxMebibytes = 32;
  std::error_code problem;
  const uintmax_t size = fs::file_size(playlist, problem);
  if (problem == std::errc::not_supported) fail(kInvalidPlaylist, playlist, "it is not a regular file");
  if (problem) fail_with_code(problem, "open", playlist);
  if (size > kMaxMebibytes << 20) fail(kPlaylistTooLarge, playlist, kMaxMebibytes, "MiB");
  std::string text(size, '\0');
  if (!std::ifstream(fs::path(playlist), std::ios::binary).read(text.data(), std::ssize(text)))
    fail_with_errno("read", playlist);
  return text;
}

}  // namespace lockstep::playlist
