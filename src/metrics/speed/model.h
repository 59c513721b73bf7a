// The steps of SpEED that follow the pixels, as the CPU paths take them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "core/arithmetic.h"
#include "core/dialect.h"
#include "metrics/gaussian.h"
#include "metrics/speed/speed.h"
#include "simd/dispatch.h"

// PRECISE needs no definition on the host, where the build turns floating-point contraction off.
#define PRECISE

namespace lockstep::speed {

using std::max;
constexpr uint float_bits(float value) { return std::bit_cast<uint>(value); }
constexpr float bits_float(uint bits) { return std::bit_cast<float>(bits); }

#include "metrics/speed/arithmetic.kernel"

// The filters and sizes that follow from the options and the size of the plane.
struct Geometry {
  explicit Geometry(const Comparison::Shared& shared)
      : wide_taps(gaussian_taps(/*length=*/9, shared.kernel_scale, /*spread=*/2)),
        narrow_taps(gaussian_taps(/*length=*/2, shared.kernel_scale)),
        shrunk_width(shared.width / kShrink),
        shrunk_height(shared.height / kShrink),
        width(shrunk_width / kPatchSide * kPatchSide),
        height(shrunk_height / kPatchSide * kPatchSide) {}

  int blocks() const { return width * height / kPatch; }
  int patches() const { return (width - kPatchSide + 1) * (height - kPatchSide + 1); }

  // Returns how many bits the residual keeps as an integer: as many as a float has, unless a window sum could
  // then overflow.
  int bits() const { return std::min(24, (61 - ceil_log2(width * height)) / 2); }

  // The wide filter is applied before shrinking.
  std::vector<float> wide_taps;
  // The narrow filter gives the local mean.
  std::vector<float> narrow_taps;
  int shrunk_width;
  int shrunk_height;
  // `width` and `height` are those of the residual, which is cut to whole blocks.
  int width;
  int height;
};

using WindowSums = std::array<int64_t, kWindowSums>;

// The covariance of a plane's patches, in the two forms that its blocks need.
struct PlaneModel {
  // Rows are padded, so that the compiler makes whole vectors of them.
  using Row = std::array<float, 28>;
  using Matrix = std::array<Row, kPatch>;

  PlaneModel(const WindowSums& sums, int patches, int scaling);

  bool degenerate = false;
  // Holds the covariance after Gaussian elimination. Only the entries right of the diagonal are used.
  Matrix eliminated{};
  Row inverse_pivots{};
  Tridiagonal tridiagonal{};
};

// How well one block fits its plane's model. All members are zero if the plane is degenerate.
struct BlockFit {
  // The energy is y' K^-1 y / 25, for the block's samples y and the covariance K.
  float energy;
  // This is the determinant of energy * K + noise variance * identity.
  Determinant determinant;
};

Comparison::Distance distance(std::span<const BlockFit> reference, std::span<const BlockFit> distorted,
                              float noise_variance, const Comparison::Variant& variant);

// `blocks` holds the blocks of each plane of each video, the reference first.
template <class M>
void compare_videos(const Job<M>& job, std::span<const BlockFit> blocks, std::span<Comparison::Sums> sums) {
  const int planes = job.shared.planes();
  const size_t count = blocks.size() / ((1 + job.others) * planes);
  const auto of = [&](int video, int plane) {
    return blocks.subspan((video * planes + plane) * count, count);
  };
  for (int other = 0; other < job.others; ++other) {
    for (size_t variant = 0; variant < job.variants.size(); ++variant) {
      for (int plane = 0; plane < planes; ++plane) {
        sums[job.slot(other, variant)][plane] =
            distance(of(0, plane), of(1 + other, plane), job.shared.noise_variance, job.variants[variant]);
      }
    }
  }
}

}  // namespace lockstep::speed
