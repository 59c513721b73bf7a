// A whole plane of values, for the plain scalar definitions of the metrics.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lockstep/picture.h"

namespace lockstep {

template <class T>
class Grid {
 public:
  Grid(int width, int height)
      : width_(width), height_(height), values_(static_cast<size_t>(width) * height) {}

  // Fills the grid with value_at(x, y).
  template <class Function>
  Grid(int width, int height, Function value_at) : Grid(width, height) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) (*this)(x, y) = static_cast<T>(value_at(x, y));
    }
  }

  int width() const { return width_; }
  int height() const { return height_; }
  T& operator()(int x, int y) { return values_[static_cast<size_t>(y) * width_ + x]; }
  const T& operator()(int x, int y) const { return values_[static_cast<size_t>(y) * width_ + x]; }

  // The values are in row-major order.
  std::span<T> all() { return values_; }
  std::span<const T> all() const { return values_; }

 private:
  int width_;
  int height_;
  std::vector<T> values_;
};

// Copies a plane, including the last chroma column and row of an odd size if the picture holds them.
template <class T>
Grid<T> held_samples_of(const Picture& picture, int plane) {
  const Format& format = picture.format();
  const Plane& source = picture.plane(plane);
  return Grid<T>(picture.width(plane), picture.height(plane), [&](int x, int y) -> int {
    return format.depth > 8 ? source.row<const uint16_t>(y)[x] : source.row<const uint8_t>(y)[x];
  });
}

// Copies a plane at libvmaf's size, in which subsampled sizes round down.
template <class T>
Grid<T> samples_of(const Picture& picture, int plane) {
  return held_samples_of<T>(picture.with_odd_chroma(/*held=*/false), plane);
}

inline void store_samples(const Grid<int>& samples, const Picture& picture, int plane) {
  const Plane& target = picture.plane(plane);
  for (int y = 0; y < samples.height(); ++y) {
    for (int x = 0; x < samples.width(); ++x) {
      if (picture.format().depth > 8) {
        target.row<uint16_t>(y)[x] = static_cast<uint16_t>(samples(x, y));
      } else {
        target.row<uint8_t>(y)[x] = static_cast<uint8_t>(samples(x, y));
      }
    }
  }
}

}  // namespace lockstep
