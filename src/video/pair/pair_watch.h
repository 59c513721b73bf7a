// Runs every check of a rendition's pairs as they are read.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "gpu/transfer.h"
#include "video/match/colour_check.h"
#include "video/match/defects.h"
#include "video/match/time_check.h"
#include "video/read/source.h"

namespace lockstep::video {

// What speaks against the match. Each is a reason to look closer, and no proof.
struct Doubts {
  bool shift = false;
  bool freeze = false;  // It may yet turn out to be a stall.
  bool end = false;     // The very last pairs fit less well than those before.
  bool times = false;
  bool shape = false;
  std::optional<ColourMismatch> colours;

  bool any() const { return shift || freeze || end || times || shape || colours; }
};

class PairWatch {
 public:
  struct Checks {
    bool pictures = true;
    bool times = true;
    ColourCheck::Suspects colours;
  };
  explicit PairWatch(Checks checks) : checks_(checks), colours_(checks.colours) {}

  // A frame with the time that its source gives it.
  struct Seen {
    const Frame& frame;
    std::optional<double> seconds;
  };
  Marks add(const Seen& reference, const Seen& distorted);

  // How much the reference's thumbnail of the last pair differs from that of the pair before, which shows
  // cuts. Null if the pictures are not checked, and so have no thumbnails.
  std::optional<float> reference_change() const { return reference_change_; }

  // Whether `add` looks at the pictures of that pair, counting from its first, and not only at thumbnails.
  static bool inspects(uint64_t pair);

  // Judges the last pairs too, which were too few to be judged yet.
  void finish();

  // Each doubt is given once.
  Doubts take_doubts() { return std::exchange(doubts_, {}); }
  bool has_doubts() const { return doubts_.any(); }

  // The pairs that come next follow an edit, so their times count anew.
  void restart_clock() { clock_ = {}; }

  std::optional<uint64_t> pairs_since_proof() const { return time_.pairs_since_proof(); }

  // How far right and down the distorted picture lies, if most of those that were looked at agree.
  std::optional<std::pair<int, int>> displacement() const;

 private:
  void check_colours(const ColourSample& reference, const ColourSample& distorted, const Fit& fit);
  void check_shape(const Frame& reference, const Frame& distorted);

  Checks checks_;
  Doubts doubts_;
  uint64_t pairs_ = 0;
  bool finished_ = false;

  Thumbnail last_reference_{};
  std::optional<float> reference_change_;

  TimeCheck time_;
  int suspect_pairs_ = 0;  // In a row.
  ClockCheck clock_;
  ColourCheck colours_;
  uint64_t next_colour_sample_ = 0;

  int inspections_ = 0;
  int other_shapes_ = 0;
  std::map<std::pair<int, int>, int> displacements_;  // How often each was seen.
  gpu::Downloader downloader_{1};
};

}  // namespace lockstep::video
