// Scratch rows that vectors may overhang at both ends.
#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstddef>
#include <new>

#include "core/arithmetic.h"
#include "core/borders.h"

namespace lockstep::simd {

// Each row is aligned, starts as zeros, and has room for a whole vector before it and two after it.
template <class T>
class PaddedRows {
 public:
  PaddedRows(int rows, int width)
      : width_(width),
        pitch_(round_up(width, kVector) + 3 * kVector),
        values_(hwy::AllocateAligned<T>(rows * pitch_)) {
    if (!values_) throw std::bad_alloc();
    std::fill_n(values_.get(), rows * pitch_, T{});
  }

  T* row(int index) const { return values_.get() + index * pitch_ + kVector; }

  // Fills `radius` places on each side of a row by reflect-101.
  void mirror_ends(T* row, int radius) const {
    for (int i = 1; i <= radius; ++i) {
      row[-i] = row[mirror(-i, width_)];
      row[width_ - 1 + i] = row[mirror(width_ - 1 + i, width_)];
    }
  }

 private:
  static constexpr int kVector = 64 / sizeof(T);

  int width_;
  size_t pitch_;
  hwy::AlignedFreeUniquePtr<T[]> values_;
};

}  // namespace lockstep::simd
