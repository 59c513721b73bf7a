// The times and thumbnails of a video, and how thumbnails are compared.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "video/read/thumbnail.h"

namespace lockstep::video {

// A thumbnail less its mean and divided by its length, so that gain and offset drop out.
class Signature {
 public:
  explicit Signature(const Thumbnail& thumbnail);

  const Thumbnail& thumbnail() const { return thumbnail_; }
  double value(int cell) const {
    return (thumbnail_[cell] - static_cast<double>(sum_) / kThumbnailCells) * scale_;
  }

  // Its product with itself: nearly 1, but nearly 0 for a flat picture.
  double energy() const { return centred(squares_, sum_) * scale_ * scale_; }

  friend double product(const Signature& one, const Signature& other);

 private:
  double centred(int32_t products, int32_t other_sum) const {
    return products - static_cast<double>(sum_) * other_sum / kThumbnailCells;
  }

  Thumbnail thumbnail_;
  int32_t sum_ = 0;
  int32_t squares_ = 0;
  float scale_ = 0;
};

// 0 for equal pictures, and 1 for uncorrelated ones.
inline double distance(const Signature& one, const Signature& other) {
  return std::max((one.energy() + other.energy()) / 2 - product(one, other), 0.0);
}

// Pictures further apart than this show different things.
inline constexpr double kAlikeDistance = 0.4;

// The energy of a change that is only rounding.
inline constexpr double kStillEnergy = 2e-5;

// A frame, and the one against which its change is measured.
struct Step {
  const Signature& now;
  const Signature& before;
};

// How a distorted frame fits a reference frame, and how its change fits that one's.
struct Fit {
  double distance = 0;
  double shared_change = 0;  // The product of the two changes.
  double distorted_change = 0;
  double reference_change = 0;

  static Fit of(const Step& reference, const Step& distorted);

  // Of the angle between the two changes; near 0 where either video stands still.
  double cosine() const;

  bool both_move() const { return std::min(reference_change, distorted_change) > kStillEnergy; }
};

// Consecutive frames of a video.
class Index {
 public:
  void add(const Thumbnail& thumbnail, double seconds);
  void drop_first(int64_t count);

  int64_t size() const { return size_; }
  bool contains(int64_t frame) const { return frame >= 0 && frame < size(); }

  // A frame beyond either end stands for the one at that end.
  const Signature& operator[](int64_t frame) const {
    return entry(std::clamp<int64_t>(frame, 0, size() - 1)).signature;
  }
  Step step(int64_t frame, int64_t length = 1) const { return {(*this)[frame], (*this)[frame - length]}; }
  double seconds(int64_t frame) const { return entry(frame).seconds; }

  // The median time from one frame to the next; 0 if the frames have no times.
  double period() const;

 private:
  struct Entry {
    Signature signature;
    double seconds;
  };

  // One vector would need its memory twice while it grows, and many small blocks are never given back.
  static constexpr int64_t kBlockFrames = 4096;
  const Entry& entry(int64_t frame) const {
    return blocks_[(first_ + frame) / kBlockFrames][(first_ + frame) % kBlockFrames];
  }

  std::vector<std::vector<Entry>> blocks_;
  int64_t first_ = 0;  // The place of frame 0 in the first block.
  int64_t size_ = 0;
};

}  // namespace lockstep::video
