#include <algorithm>
#include <set>
#include <utility>

#include "core/fail.h"
#include "core/parse_exactly.h"
#include "core/text.h"
#include "core/trimmed.h"
#include "video/playlist/formats.h"
#include "video/playlist/messages.h"

namespace lockstep::playlist {
namespace {

// A line is either a tag and what follows its colon, or a URI with an empty tag.
struct Line {
  std::string tag;
  std::string value;
};

std::vector<Line> read_lines(const std::string& path) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  const std::string whole = read_text(path);
  std::string_view text = whole;
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<Line> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = trimmed(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
    const size_t colon = std::min(line.find(':'), line.size());
    if (line.starts_with("#EXT")) {
      lines.push_back({std::string(trimmed(line.substr(1, colon - 1))),
                       std::string(trimmed(line.substr(std::min(colon + 1, line.size()))))});
    } else if (!line.empty() && !line.starts_with('#')) {
      lines.push_back({"", std::string(line)});
    }
  }
  if (lines.empty() || lines.front().tag != "EXTM3U")
    fail(kInvalidPlaylist, path, "it must be UTF-8 text that starts with #EXTM3U");
  return lines;
}

// Returns one value of a list such as BANDWIDTH=1000,CODECS="a,b" without its quotes, or nothing if it is
// absent.
std::string_view attribute(std::string_view list, std::string_view name) {
  while (list.find('=') != std::string_view::npos) {
    const std::string_view key = trimmed(list.substr(0, list.find('=')));
    list = trimmed(list.substr(list.find('=') + 1));
    const size_t quotes = list.starts_with('"') ? 1 : 0;
    const size_t end = std::min(list.find(quotes > 0 ? '"' : ',', quotes), list.size());
    if (key == name) return trimmed(list.substr(quotes, end - quotes));
    const size_t comma = list.find(',', end);
    list = comma == std::string_view::npos ? "" : list.substr(comma + 1);
  }
  return {};
}

bool is_master(const std::vector<Line>& lines) {
  return std::ranges::count(lines, "EXT-X-STREAM-INF", &Line::tag) > 0;
}

// A range is LENGTH@OFFSET. Without an offset, it follows the range before it.
void set_range(Segment& segment, std::string_view range, uint64_t next_offset, const std::string& path) {
  if (range.empty()) return;
  const size_t at = range.find('@');
  const std::optional<uint64_t> offset =
      at == std::string_view::npos ? next_offset : parse_exactly<uint64_t>(range.substr(at + 1));
  segment.length = parse_exactly<uint64_t>(range.substr(0, at));
  if (!offset || !segment.length)
    fail(kInvalidPlaylist, path, fmt::format("{:?} is not a range of bytes", range));
  segment.offset = *offset;
}

std::vector<Period> read_periods(const std::string& path, const std::vector<Line>& lines, Folder& folder) {
  if (std::ranges::count(lines, "EXT-X-ENDLIST", &Line::tag) == 0) fail(kLivePlaylist, path);
  if (std::cmp_greater(std::ranges::count(lines, "", &Line::tag), kMaxSegments))
    fail(kPlaylistTooLarge, path, kMaxSegments, "segments");

  std::vector<Period> periods;
  std::optional<Segment> header;
  std::string_view range;
  uint64_t next_offset = 0;
  bool discontinuity = true;
  bool awaits_uri = false;
  for (const auto& [tag, value] : lines) {
    if (tag == "EXT-X-KEY" && attribute(value, "METHOD") != "NONE") fail(kEncryptedPlaylist, path);
    if (tag == "EXT-X-I-FRAMES-ONLY") fail(kInvalidPlaylist, path, "it lists only the key frames of a video");
    if (tag == "EXT-X-DISCONTINUITY") discontinuity = true;
    if (tag == "EXT-X-BYTERANGE") range = value;
    if (tag == "EXT-X-MAP") {
      header = {folder.resolve(path, attribute(value, "URI"))};
      set_range(*header, attribute(value, "BYTERANGE"), 0, path);
    }
    if ((tag == "EXTINF" || tag == "EXT-X-ENDLIST") && std::exchange(awaits_uri, tag == "EXTINF"))
      fail(kInvalidPlaylist, path, "an #EXTINF is not followed by its segment's name");
    if (!tag.empty()) continue;

    awaits_uri = false;
    if (std::exchange(discontinuity, false) || header != periods.back().header) {
      if (header) folder.count_name(path, header->path.size());
      periods.push_back({header});
    }
    Segment& segment = periods.back().segments.emplace_back(Segment{folder.resolve(path, value)});
    if (extension_of(segment.path) == ".m3u8") fail(kNestedPlaylist, path, value);
    set_range(segment, std::exchange(range, ""), next_offset, path);
    next_offset = segment.offset + segment.length.value_or(0);
  }
  if (periods.empty()) fail(kInvalidPlaylist, path, "it names no segment");
  return periods;
}

// A variant that does not name its codecs is taken for video, so that no video escapes a quality check.
bool is_sound_only(std::string_view attributes) {
  const std::string codecs = lower_case(attribute(attributes, "CODECS"));
  if (codecs.empty() || !attribute(attributes, "RESOLUTION").empty()) return false;
  for (size_t at = 0; at <= codecs.size(); at = std::min(codecs.find(',', at), codecs.size()) + 1) {
    const std::string_view codec = trimmed(std::string_view(codecs).substr(at));
    const auto names = [&](std::string_view sound) { return codec.starts_with(sound); };
    const auto sounds = {"mp4a", "ac-3", "ec-3", "ac-4", "opus", "flac",
                         "alac", "mha",  "mhm",  "dts",  "wvtt", "stpp"};
    if (std::ranges::none_of(sounds, names)) return false;
  }
  return true;
}

Variant read_variant(const std::string& master, std::string_view attributes, const std::string& uri,
                     Folder& folder) {
  const std::string path = folder.resolve(master, uri);
  const std::vector<Line> lines = read_lines(path);
  if (is_master(lines)) fail(kNestedPlaylist, master, uri);

  const std::string size = lower_case(attribute(attributes, "RESOLUTION"));
  const size_t cross = std::min(size.find('x'), size.size());
  const auto side = [&](size_t from, size_t to) {
    return int64_t{parse_exactly<int32_t>(size.substr(std::min(from, to), to - from)).value_or(0)};
  };
  Variant variant{.id = uri,
                  .pixels = side(0, cross) * side(cross + 1, size.size()),
                  .bandwidth = parse_exactly<int64_t>(attribute(attributes, "BANDWIDTH")).value_or(0),
                  .playlists = {master, path},
                  .periods = read_periods(path, lines, folder)};

  // The variant's own path does not say which master allowed its files, so it is used only if they all lie in
  // or below its own folder.
  const Folder own(path, "");
  const std::vector<std::string> files = variant.files();
  const bool stands_alone =
      extension_of(path) == ".m3u8" &&
      std::all_of(files.begin() + 2, files.end(), [&](const std::string& file) { return own.holds(file); });
  variant.path = stands_alone ? path : fmt::format("{}#{}", master, uri);
  return variant;
}

}  // namespace

std::vector<Variant> read_hls(const std::string& path, Folder& folder) {
  const std::vector<Line> lines = read_lines(path);
  if (!is_master(lines))
    return {{.path = path, .playlists = {path}, .periods = read_periods(path, lines, folder)}};

  // FFmpeg lists an audio track as a variant too, and sometimes without naming its codec.
  std::set<std::string_view> sound_tracks;
  for (const auto& [tag, value] : lines) {
    if (tag == "EXT-X-MEDIA" && attribute(value, "TYPE") == "AUDIO")
      sound_tracks.insert(attribute(value, "URI"));
  }

  std::vector<Variant> variants;
  std::optional<std::string_view> attributes;
  for (const auto& [tag, value] : lines) {
    if (tag == "EXT-X-STREAM-INF" && std::exchange(attributes, value)) break;
    if (!tag.empty()) continue;
    if (!attributes)
      fail(kInvalidPlaylist, path, fmt::format("{:?} has no #EXT-X-STREAM-INF before it", value));
    const bool sound_only = is_sound_only(*attributes) ||
                            (sound_tracks.contains(value) && attribute(*attributes, "RESOLUTION").empty());
    // A video is listed once for each group of audio tracks that goes with it.
    if (!sound_only && std::ranges::count(variants, value, &Variant::id) == 0) {
      if (variants.size() == kMaxVariants) fail(kPlaylistTooLarge, path, kMaxVariants, "variants");
      variants.push_back(read_variant(path, *attributes, value, folder));
    }
    attributes.reset();
  }
  if (attributes) fail(kInvalidPlaylist, path, "an #EXT-X-STREAM-INF is not followed by its playlist's name");
  return variants;
}

}  // namespace lockstep::playlist
