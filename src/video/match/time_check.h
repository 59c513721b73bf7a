// Tests the pairs of an assumed map as they are read, so that a sound pair of videos is decoded only once.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "video/match/index.h"

namespace lockstep::video {

class TimeCheck {
 public:
  // The most pairs that pass between a shift and the doubt that it raises.
  static constexpr uint64_t kDelay = 48;

  // Gives how this pair fits. The first pair has no change.
  Fit add(const Thumbnail& reference, const Thumbnail& distorted);

  // Whether the latest pairs might fit better at another shift. That is judged every few pairs.
  bool doubts() const { return doubts_; }

  // Judges the pairs since the last time too.
  void finish();

  // Whether a shift may have begun too lately to outweigh the pairs before it.
  bool doubts_end() const;

  // How many pairs have come since the pictures last proved the pairing right; absent if they never did.
  std::optional<uint64_t> pairs_since_proof() const;

 private:
  struct Pair {
    Fit fit;
    double behind = 0;  // The distance to the reference frame before.
    double ahead = 0;   // The same to the one after.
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
  // False if they lie half a frame apart, or more.
  bool agrees(double reference_seconds, double distorted_seconds);

 private:
  std::optional<double> offset_;
  double last_reference_ = 0;
  double last_distorted_ = 0;
};

}  // namespace lockstep::video
