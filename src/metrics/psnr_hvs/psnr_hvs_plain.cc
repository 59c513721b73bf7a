// The definition of PSNR-HVS's error: the differences of DCT coefficients, less what texture masks, weighted
// by the eye's sensitivity. A block is computed in float, and the blocks are added in double.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/grid.h"
#include "metrics/psnr_hvs/psnr_hvs.h"

namespace lockstep::psnr_hvs {
namespace {

// This supplies `Line` and `transformed`, an eight-point integer DCT.
#include "metrics/psnr_hvs/scalar_transform.kernel"

// Returns the sum of the squared deviations of a square of n samples from their mean, times n / (n - 1).
float spread(const Grid<int>& plane, int left, int top, int side) {
  const int count = side * side;
  const auto sample = [&](int i) { return static_cast<float>(plane(left + i % side, top + i / side)); };
  float mean = 0;
  for (int i = 0; i < count; ++i) mean += sample(i) / static_cast<float>(count);
  float sum = 0;
  for (int i = 0; i < count; ++i) sum += (sample(i) - mean) * (sample(i) - mean);
  return sum * (1 / static_cast<float>(count - 1) * static_cast<float>(count));
}

// The result is near 1 in texture, which masks errors, and lower at an edge, which does not.
float evenness(const Grid<int>& plane, int left, int top) {
  constexpr int kHalf = kSide / 2;
  float quarters = 0;
  for (int i = 0; i < 4; ++i) quarters += spread(plane, left + i / 2 * kHalf, top + i % 2 * kHalf, kHalf);
  const float whole = spread(plane, left, top, kSide);
  return whole > 0 ? quarters / whole : 0;
}

struct Block {
  std::array<Line, kSide> rows;
  float masking_level;

  int coefficient(int i) const { return rows.at(i / kSide).at[i % kSide]; }
};

Block analyse(const Grid<int>& plane, int left, int top, const Weights& weights) {
  Block block{};
  for (int x = 0; x < kSide; ++x) {
    Line column{};
    for (int y = 0; y < kSide; ++y) column.at[y] = plane(left + x, top + y);
    column = transformed(column);
    for (int y = 0; y < kSide; ++y) block.rows.at(y).at[x] = column.at[y];
  }
  for (Line& row : block.rows) row = transformed(row);
  // Coefficient 0, the DC, neither masks nor is masked.
  float energy = 0;
  for (int i = 1; i < kCoefficients; ++i)
    energy +=
        static_cast<float>(int64_t{block.coefficient(i)} * block.coefficient(i)) * weights.at(i).masking;
  // The divisor is part of the metric's definition.
  block.masking_level = std::sqrt(energy * evenness(plane, left, top)) / 32;
  return block;
}

float visible_error(const Block& wanted, const Block& got, const Weights& weights) {
  const float level = std::max(wanted.masking_level, got.masking_level);
  float sum = 0;
  for (int i = 0; i < kCoefficients; ++i) {
    auto error = static_cast<float>(std::abs(wanted.coefficient(i) - got.coefficient(i)));
    // Less is masked where the eye is more sensitive.
    if (i > 0) error = std::max(error - level / weights.at(i).masking, 0.0F);
    const float weighted = error * weights.at(i).sensitivity;
    sum += weighted * weighted;
  }
  return sum;
}

}  // namespace

Measure::Sums Measure::plain(const Shared& shared, const Variant& /*variant*/, const Picture& reference,
                             const Picture& distorted) {
  const Grid<int> wanted = samples_of<int>(reference, shared.plane);
  const Grid<int> got = samples_of<int>(distorted, shared.plane);
  const Weights& weights = weights_of(shared.plane);
  Sums sums{};
  // Blocks are 8 samples wide and 7 apart, so neighbours overlap.
  for (int top = 0; top + kSide <= wanted.height(); top += kStep) {
    for (int left = 0; left + kSide <= wanted.width(); left += kStep)
      sums.error +=
          visible_error(analyse(wanted, left, top, weights), analyse(got, left, top, weights), weights);
  }
  return sums;
}

}  // namespace lockstep::psnr_hvs
