// Brings the coming rows of a plane into the cache, a little at a time. A sweep in tiles jumps from row to
// row, whereas this goes in the order of memory, so the processor's own prefetcher can run ahead of it.
#pragma once

#include <hwy/cache_control.h>

#include <cstddef>

#include "lockstep/picture.h"

namespace lockstep::simd {

class RowFetcher {
 public:
  static constexpr size_t kLineBytes = 64;

  // Restarts fetching at row `first`.
  void start(const Plane& plane, int first, int height, size_t row_bytes) {
    plane_ = plane;
    row_bytes_ = row_bytes;
    height_ = height;
    y_ = first;
    x_ = 0;
  }

  // Prefetches the next `bytes`, in whole cache lines.
  HWY_INLINE void fetch(size_t bytes) {
    for (size_t done = 0; done < bytes && y_ < height_; done += kLineBytes) {
      hwy::Prefetch(plane_.row<const std::byte>(y_) + x_);
      x_ += kLineBytes;
      if (x_ < row_bytes_) continue;
      x_ = 0;
      ++y_;
    }
  }

 private:
  Plane plane_;
  size_t row_bytes_ = 0;
  int height_ = 0;
  int y_ = 0;
  size_t x_ = 0;
};

}  // namespace lockstep::simd
