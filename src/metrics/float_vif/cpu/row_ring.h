// The latest rows of one level of a pyramid, with mirrored margins.
#pragma once

#include <hwy/aligned_allocator.h>

#include <bit>
#include <cstddef>
#include <span>

#include "core/arithmetic.h"
#include "core/borders.h"

namespace lockstep::float_vif {

template <class T>
class RowRing {
 public:
  // The ring keeps at least `rows` rows. Column `margin`, where a filter that runs ahead by its radius
  // starts, begins a cache line. Vectors may reach from aligned_left() to two cache lines beyond the right
  // margin.
  RowRing(int width, int height, int rows, int margin)
      : width_(width),
        height_(height),
        margin_(margin),
        left_(round_up(2 * margin, kLine) - margin),
        mask_(std::bit_ceil<size_t>(rows) - 1),
        // The pitch is an odd number of cache lines, so that the rows of a tile fall into different cache
        // sets.
        pitch_(((divide_up(left_ + width + margin, kLine) + 2) | 1) * kLine),
        samples_((mask_ + 1) * pitch_) {}

  int aligned_left() const { return -left_; }
  T* row(int y) { return samples_.data() + (y & mask_) * pitch_ + left_; }

  void mirror_margins(int y) {
    T* samples = row(y);
    for (int i = 1; i <= margin_; ++i) {
      samples[-i] = samples[mirror(-i, width_)];
      samples[width_ - 1 + i] = samples[mirror(width_ - 1 + i, width_)];
    }
  }

  // Fills `rows` with pointers to the rows from `first` on, mirrored at the top and the bottom.
  void find_rows(int first, std::span<const T*> rows) {
    for (const T*& found : rows) found = row(mirror(first++, height_));
  }

 private:
  static constexpr int kLine = 64 / sizeof(T);

  int width_;
  int height_;
  int margin_;
  int left_;
  size_t mask_;
  size_t pitch_;
  hwy::AlignedVector<T> samples_;
};

}  // namespace lockstep::float_vif
