// Checks an assumed pairing while the frames are scored, so that videos that are in sync are decoded only
// once.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "video/match/index.h"

namespace lockstep::video {

class TimeCheck {
 public:
  // A shift raises a doubt within this many pairs.
  static constexpr uint64_t kDelay = 48;

  // Returns how well this pair fits. The first pair has no earlier frames, so its changes are zero.
  Fit add(const Thumbnail& reference, const Thumbnail& distorted);

  // True if the latest pairs might fit better at another shift. This is evaluated only every few pairs.
  bool doubts() const { return doubts_; }

  // Evaluates the pairs that were added since the last evaluation.
  void finish();

  // True if a shift may have begun so near the end that the earlier pairs outweigh it.
  bool doubts_end() const;

  // Returns how many pairs have come since the pictures last proved the pairing right, or null if they never
  // did.
  std::optional<uint64_t> pairs_since_proof() const;

 private:
  struct Pair {
    Fit fit;
    // These are the distances from the distorted frame to the previous and to the next reference frame.
    double behind = 0;
    double ahead = 0;
  };

  void judge();
  bool has_lost_agreement() const;

  std::optional<Signature> last_reference_;
  std::optional<Signature> last_distorted_;
  std::deque<Pair> window_;
  uint64_t pairs_ = 0;
  std::optional<uint64_t> proved_at_;
  bool doubts_ = false;
};

// Tests whether the frames of each pair have the same time, counted from the first pair.
class ClockCheck {
 public:
  // Returns false if the two times are half a frame or more apart.
  bool agrees(double reference_seconds, double distorted_seconds);

 private:
  std::optional<double> offset_;
  double last_reference_ = 0;
  double last_distorted_ = 0;
};

}  // namespace lockstep::video
