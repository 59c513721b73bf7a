// An index holds the time and the thumbnail of each frame of a video. This file also compares thumbnails.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "video/read/thumbnail.h"

namespace lockstep::video {

// A signature is a thumbnail with its mean subtracted and its norm scaled to 1, so that brightness and
// contrast do not affect comparisons.
class Signature {
 public:
  explicit Signature(const Thumbnail& thumbnail);

  const Thumbnail& thumbnail() const { return thumbnail_; }
  double value(int cell) const {
    return (thumbnail_[cell] - static_cast<double>(sum_) / kThumbnailCells) * scale_;
  }

  // Returns the signature's dot product with itself, which is nearly 1, or nearly 0 for a flat picture.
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

// Returns 0 for equal pictures, and 1 for uncorrelated ones.
inline double distance(const Signature& one, const Signature& other) {
  return std::max((one.energy() + other.energy()) / 2 - product(one, other), 0.0);
}

// Pictures further apart than this show different things.
inline constexpr double kAlikeDistance = 0.4;

// A change between frames with no more than this energy is only rounding noise.
inline constexpr double kStillEnergy = 2e-5;

// A step is a frame and an earlier one. The difference of their signatures is the frame's "change".
struct Step {
  const Signature& now;
  const Signature& before;
};

// Describes how well a distorted frame matches a reference frame, both in its picture and in its change.
struct Fit {
  double distance = 0;
  // This is the dot product of the two changes. The next two members are the energy of each change.
  double shared_change = 0;
  double distorted_change = 0;
  double reference_change = 0;

  static Fit of(const Step& reference, const Step& distorted);

  // Returns the cosine of the angle between the two changes, which is near 0 if either video stands still.
  double cosine() const;

  bool both_move() const { return std::min(reference_change, distorted_change) > kStillEnergy; }
};

// Holds the signatures and times of consecutive frames of a video.
class Index {
 public:
  void add(const Thumbnail& thumbnail, double seconds);
  void drop_first(int64_t count);

  int64_t size() const { return size_; }
  bool contains(int64_t frame) const { return frame >= 0 && frame < size(); }

  // A frame number beyond either end is clamped to that end.
  const Signature& operator[](int64_t frame) const {
    return entry(std::clamp<int64_t>(frame, 0, size() - 1)).signature;
  }
  Step step(int64_t frame, int64_t length = 1) const { return {(*this)[frame], (*this)[frame - length]}; }
  double seconds(int64_t frame) const { return entry(frame).seconds; }

  // Returns the median time from one frame to the next, or 0 if the frames have no times.
  double period() const;

 private:
  struct Entry {
    Signature signature;
    double seconds;
  };

  // Entries are kept in large blocks. A single vector would need twice its memory while it grows, and the
  // allocator would not return many small blocks to the system.
  static constexpr int64_t kBlockFrames = 4096;
  const Entry& entry(int64_t frame) const {
    return blocks_[(first_ + frame) / kBlockFrames][(first_ + frame) % kBlockFrames];
  }

  std::vector<std::vector<Entry>> blocks_;
  // Frame 0 is at this position in the first block.
  int64_t first_ = 0;
  int64_t size_ = 0;
};

}  // namespace lockstep::video
