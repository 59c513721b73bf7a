// How the CPU paths of adm and float_adm walk a frame: one sweep down all scales, over rings of a few rows.
#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <new>

#include "core/arithmetic.h"
#include "core/borders.h"
#include "metrics/adm/geometry.h"

namespace lockstep::adm {

// Aligned rows with slack at both ends, so that loops may work in whole vectors. They start as zeros.
template <class T>
class Rows {
 public:
  Rows(int count, int width)
      : stride_(round_up(width, kSlack) + 3 * kSlack),
        values_(hwy::AllocateAligned<T>(count * stride_ + kSlack)) {
    if (!values_) throw std::bad_alloc();
    std::fill_n(values_.get(), count * stride_ + kSlack, T{});
  }

  T* operator[](int row) const { return values_.get() + kSlack + row * stride_; }

  // Returns one row of each band, starting at column `offset`.
  std::array<T*, 3> bands(int offset = 0) const {
    return {(*this)[0] + offset, (*this)[1] + offset, (*this)[2] + offset};
  }

 private:
  // The slack is the size of the widest vector.
  static constexpr int kSlack = 64 / sizeof(T);
  size_t stride_;
  hwy::AlignedFreeUniquePtr<T[]> values_;
};

// Returns the core with one more sample on each side, even beyond the band. Rows of the masking stages start
// here.
inline Range ringed_core(const Axis& axis) { return {axis.core.begin - 1, axis.core.end + 1}; }

// Returns the inputs that the taps of the needed samples cover, even beyond the image.
inline Range tapped(const Axis& axis) { return {2 * axis.needed.begin - 1, 2 * axis.needed.end + 1}; }

// Fills the part of `span` that lies beyond a row of `size` samples, by reflection. `at` gives a reference to
// a column's sample.
template <class At>
void fold_ends(Range span, int size, At at) {
  for (int x = span.begin; x < 0; ++x) at(x) = at(fold(x, size));
  for (int x = size; x < span.end; ++x) at(x) = at(fold(x, size));
}

// Fills the ends of a row whose first element is column span.begin.
template <class T>
void fold_row(T* row, Range span, int size) {
  fold_ends(span, size, [&](int x) -> T& { return row[x - span.begin]; });
}

// Returns where row `y` lies in a ring of four rows, after reflection at the edges.
inline int ring_row(int y, int size) { return fold(y, size) & 3; }

// Returns the rows of the core whose thresholds are complete once the details of row `y` are known.
inline Range rows_completed_by(int y, const Axis& axis) {
  return {std::max(y - 1, axis.core.begin), std::min(y == axis.size - 1 ? y + 1 : y, axis.core.end)};
}

// Calls work(scale, y) for each needed row, as soon as the four rows of the previous scale that it reads
// exist.
template <class Work>
void sweep(const Geometry& geometry, Work work) {
  std::array<int, kScales> next{};
  for (int scale = 0; scale < kScales; ++scale) next[scale] = geometry[scale].y.needed.begin;
  const auto ready = [&](int scale) {
    const Axis& axis = geometry[scale].y;
    if (next[scale] == axis.needed.end) return false;
    return scale == 0 || next[scale - 1] >= std::min(2 * next[scale] + 3, axis.input);
  };
  // Coarse scales go first, before a finer one overwrites their input.
  for (int scale = 0; scale >= 0;) {
    if (ready(scale)) {
      work(scale, next[scale]++);
      scale = std::min(scale + 1, kScales - 1);
    } else {
      --scale;
    }
  }
}

}  // namespace lockstep::adm
