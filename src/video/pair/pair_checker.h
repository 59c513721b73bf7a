// Runs the cheap checks of time, shape and colour on a rendition's pairs as they are read.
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

// Doubts are signs that the match may be wrong. Each is a reason to look closer, and none is proof.
struct Doubts {
  bool shift = false;
  // The distorted video seems frozen, which may turn out to be a stall that delays the later frames.
  bool freeze = false;
  // The very last pairs fit less well than the earlier ones.
  bool end = false;
  bool times = false;
  bool shape = false;
  std::optional<ColourMismatch> colours;

  bool any() const { return shift || freeze || end || times || shape || colours; }
};

class PairChecker {
 public:
  struct Checks {
    bool pictures = true;
    bool times = true;
    ColourCheck::Suspects colours;
  };
  explicit PairChecker(Checks checks) : checks_(checks), colours_(checks.colours) {}

  // Holds a frame and its timestamp.
  struct Seen {
    const Frame& frame;
    std::optional<double> seconds;
  };
  Marks add(const Seen& reference, const Seen& distorted);

  // Returns how much the reference's thumbnail changed at the latest pair, which reveals scene cuts. It is
  // null if the pictures are not checked, since there are no thumbnails then.
  std::optional<float> reference_change() const { return reference_change_; }

  // True if add() needs the full pictures of that pair, and not only thumbnails. Pairs count from the first
  // one added.
  static bool inspects(uint64_t pair);

  // Evaluates the last pairs, which were too few to be evaluated yet.
  void finish();

  // Returns the doubts and clears them.
  Doubts take_doubts() { return std::exchange(doubts_, {}); }
  bool has_doubts() const { return doubts_.any(); }

  // Restarts the comparison of timestamps, since the next pairs follow an edit.
  void restart_clock() { clock_ = {}; }

  std::optional<uint64_t> pairs_since_proof() const { return time_.pairs_since_proof(); }

  // Returns how far right and down the distorted picture is displaced, if most of the inspected pairs agree.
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
  // This counts the latest consecutive pairs that may be frozen or replaced.
  int suspect_pairs_ = 0;
  ClockCheck clock_;
  ColourCheck colours_;
  uint64_t next_colour_sample_ = 0;

  int inspections_ = 0;
  int other_shapes_ = 0;
  // This counts how often each displacement was seen.
  std::map<std::pair<int, int>, int> displacements_;
  gpu::Downloader downloader_{1};
};

}  // namespace lockstep::video
