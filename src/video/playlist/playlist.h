// Lists the files that an HLS or DASH playlist, or the pattern of an image sequence, stands for. Only names
// are read here, and no video.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::playlist {

// A segment is a file, or a range of its bytes. The file need not exist.
struct Segment {
  std::string path;
  uint64_t offset = 0;
  // Without a length, the segment is the rest of the file.
  std::optional<uint64_t> length;

  bool operator==(const Segment&) const = default;
};

// A period is a run of segments whose timestamps continue without a break.
struct Period {
  // This is the initialisation segment, which must precede the fragments.
  std::optional<Segment> header;
  std::vector<Segment> segments;
};

// A DASH template counts segments by their nominal duration, but long GOPs make fewer of them. So the last
// files may be absent, provided that the others last for `least_seconds`.
struct AbsentEnd {
  // This is the first absent file, and is empty if all are there.
  std::string path;
  double least_seconds = 0;
};

// A variant is one video of a playlist.
struct Variant {
  // The id is the variant's URI in a master playlist, or its id in an MPD.
  std::string id;
  // This path names only this variant. It is the variant's own playlist, or else "PLAYLIST#ID".
  std::string path;
  // The pixels per frame and the bits per second are 0 if the playlist does not state them.
  int64_t pixels = 0;
  int64_t bandwidth = 0;
  // These playlists were read to find the variant.
  std::vector<std::string> playlists;
  std::vector<Period> periods;
  AbsentEnd absent_end;

  // Returns the paths of the playlists and of the segments.
  std::vector<std::string> files() const;
};

// True if the path names a playlist, one of its variants, or an image sequence.
bool names_segments(const std::string& path);

// A few lines of a playlist can stand for millions of long names, so their total size has a limit.
inline constexpr size_t kMaxKibibytesOfNames = size_t{256} << 10;

// Returns at least one variant, in the playlist's order. Throws an Error unless each file lies in or below
// the playlist's folder, or `root` if that is not empty.
std::vector<Variant> read_variants(const std::string& path, const std::string& root,
                                   size_t most_kibibytes_of_names = kMaxKibibytesOfNames);

// An address is a path split at the "#" that follows a playlist's name. Any other path has no variant.
struct Address {
  std::string file;
  std::optional<std::string> variant;
};

Address split_address(const std::string& path);

bool is_url(std::string_view name);

}  // namespace lockstep::playlist
