#include "video/playlist/playlist.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/fail.h"
#include "core/os/paths.h"
#include "core/text.h"
#include "video/playlist/formats.h"
#include "video/playlist/messages.h"

namespace lockstep::playlist {
namespace {

bool is_playlist_name(std::string_view path) {
  const std::string extension = extension_of(path);
  return extension == ".m3u8" || extension == ".mpd";
}

bool exists(const std::string& path) { return os::status_of(path).has_value(); }

}  // namespace

std::vector<std::string> Variant::files() const {
  std::vector<std::string> paths = playlists;
  for (const Period& period : periods) {
    if (period.header) paths.push_back(period.header->path);
    for (const Segment& segment : period.segments) paths.push_back(segment.path);
  }
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

bool is_url(std::string_view name) {
  const size_t end = lower_case(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.");
  if (end == std::string_view::npos) return false;
  // One letter before the colon is a drive of Windows.
  return (end > 1 && name.substr(end).starts_with("://")) || lower_case(name).starts_with("data:") ||
         lower_case(name).starts_with("file:");
}

Address split_address(const std::string& path) {
  if (exists(path)) return {path};
  for (size_t mark = 0; (mark = path.find('#', mark)) != std::string::npos; ++mark) {
    const std::string file = path.substr(0, mark);
    if (is_playlist_name(file) && exists(file)) return {file, path.substr(mark + 1)};
  }
  return {path};
}

bool names_segments(const std::string& path) {
  const std::string file = split_address(path).file;
  return exists(file) ? is_playlist_name(file) : !is_url(path) && is_image_pattern(path);
}

std::vector<Variant> read_variants(const std::string& path, const std::string& root,
                                   size_t most_kibibytes_of_names) {
  const auto [file, wanted] = split_address(path);
  if (!exists(file)) return {read_image_sequence(path)};
  Folder folder(file, root, most_kibibytes_of_names);
  std::vector<Variant> variants =
      extension_of(file) == ".mpd" ? read_dash(file, folder) : read_hls(file, folder);
  if (variants.empty()) fail(kNoVideoVariant, file);
  if (!wanted) return variants;

  std::vector<std::string> ids;
  for (Variant& variant : variants) {
    if (variant.id == *wanted) return {std::move(variant)};
    ids.push_back(variant.id);
  }
  fail(kUnknownVariant, file, *wanted, fmt::to_string(fmt::join(ids, ", ")));
}

}  // namespace lockstep::playlist
