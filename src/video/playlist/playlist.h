// The files that an HLS or DASH playlist, or the pattern of an image sequence, stands for. Only names are
// read here, and no video.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::playlist {

// A file, or a range of its bytes. It need not exist.
struct Segment {
  std::string path;
  uint64_t offset = 0;
  std::optional<uint64_t> length;  // the rest of the file if absent

  bool operator==(const Segment&) const = default;
};

// Segments whose times run on without a break.
struct Period {
  std::optional<Segment> header;  // the initialisation segment, which fragments need in front of them
  std::vector<Segment> segments;
};

// A template counts segments by their nominal duration, and long GOPs make fewer. So a file at the end may be
// absent, if the others last until the period ends.
struct AbsentEnd {
  std::string path;  // of the first that is absent; empty if all are there
  double least_seconds = 0;
};

// One video of a playlist.
struct Variant {
  std::string id;                      // its URI in a master playlist, or its id in an MPD
  std::string path;                    // names this variant alone: its own playlist, or else "PLAYLIST#ID"
  int64_t pixels = 0;                  // of a frame; 0 if the playlist does not say
  int64_t bandwidth = 0;               // in bits per second; likewise
  std::vector<std::string> playlists;  // that were read for it
  std::vector<Period> periods;
  AbsentEnd absent_end;

  // The playlists and the segments.
  std::vector<std::string> files() const;
};

// Whether the path is that of a playlist, of one of its variants, or of an image sequence.
bool names_segments(const std::string& path);

// At least one, in the playlist's order. Throws an Error unless each file lies in or below the playlist's
// folder, or `root` if that is not empty.
std::vector<Variant> read_variants(const std::string& path, const std::string& root);

// A path taken apart at the "#" that follows a playlist's name. Any other path is all `file`.
struct Address {
  std::string file;
  std::optional<std::string> variant;
};

Address split_address(const std::string& path);

bool is_url(std::string_view name);

}  // namespace lockstep::playlist
