// The definition of SpEED. Every step is rounded on its own, in the order written.
#include <cmath>
#include <vector>

#include "core/borders.h"
#include "core/grid.h"
#include "metrics/speed/model.h"

namespace lockstep::speed {
namespace {

using Values = Grid<float>;

Values centred(const Picture& picture, int plane) {
  const Values samples = samples_of<float>(picture, plane);
  const float unit = sample_unit(picture.format().depth);
  return {samples.width(), samples.height(), [&](int x, int y) { return samples(x, y) * unit - kMidGrey; }};
}

// Returns one sample of a plane that is blurred down the columns and then along the rows.
template <class ValueAt>
float blurred(const ValueAt& value_at, int width, int height, std::span<const float> taps, int x, int y) {
  const auto weighted_sum = [&](int centre, int size, auto term) {
    float sum = 0;
    int index = centre - static_cast<int>(taps.size() / 2);
    for (const float tap : taps) sum += tap * term(mirror(index++, size));
    return sum;
  };
  return weighted_sum(x, width, [&](int column) {
    return weighted_sum(y, height, [&](int row) { return value_at(column, row); });
  });
}

Values residual_of(const Values& plane, const Comparison::Shared& shared, const Geometry& geometry) {
  const ResamplingAxis across(shared.resampler, plane.width(), shared.width);
  const ResamplingAxis down(shared.resampler, plane.height(), shared.height);
  const auto prescaled = [&](int x, int y) { return resampled(plane, across, down, x, y); };
  const Values shrunk(geometry.shrunk_width, geometry.shrunk_height, [&](int x, int y) {
    return blurred(prescaled, shared.width, shared.height, geometry.wide_taps, kShrink * x, kShrink * y);
  });
  return {geometry.width, geometry.height, [&](int x, int y) {
            return shrunk(x, y) -
                   blurred(shrunk, shrunk.width(), shrunk.height(), geometry.narrow_taps, x, y);
          }};
}

// Fits the model to all overlapping patches of the residual.
PlaneModel model_of(const Values& residual, const Geometry& geometry) {
  float peak = 0;
  for (int y = 0; y < geometry.height; ++y) {
    for (int x = 0; x < geometry.width; ++x) peak = std::max(peak, std::abs(residual(x, y)));
  }
  const int scaling = scaling_exponent(peak, geometry.bits());
  const Grid<int64_t> whole(geometry.width, geometry.height,
                            [&](int x, int y) { return std::floor(residual(x, y) * power_of_two(scaling)); });
  WindowSums sums{};
  for (int y = 0; y + kPatchSide <= geometry.height; ++y) {
    for (int x = 0; x + kPatchSide <= geometry.width; ++x) {
      const auto at = [&](int place) { return whole(x + place % kPatchSide, y + place / kPatchSide); };
      for (int i = 0; i < kPatch; ++i) {
        sums[kSteps * kPatch + i] += at(i);
        for (int j = i; j < kPatch; ++j) sums[window_of(i, j)] += at(i) * at(j);
      }
    }
  }
  return {sums, geometry.patches(), scaling};
}

float energy_of(std::array<float, kPatch> samples, const PlaneModel& model) {
  float sum = 0;
  for (int k = 0; k < kPatch; ++k) {
    const float solved = samples[k] * model.inverse_pivots[k];
    sum += solved * samples[k];
    for (int i = k + 1; i < kPatch; ++i) samples[i] -= model.eliminated[k][i] * solved;
  }
  return sum * kPerPlace;
}

std::vector<BlockFit> blocks_of(const Values& plane, const Comparison::Shared& shared) {
  const Geometry geometry(shared);
  const Values residual = residual_of(plane, shared, geometry);
  const PlaneModel model = model_of(residual, geometry);
  if (model.degenerate) return std::vector<BlockFit>(geometry.blocks());
  std::vector<BlockFit> blocks;
  for (int y = 0; y < geometry.height; y += kPatchSide) {
    for (int x = 0; x < geometry.width; x += kPatchSide) {
      std::array<float, kPatch> samples{};
      for (int i = 0; i < kPatch; ++i) samples[i] = residual(x + i % kPatchSide, y + i / kPatchSide);
      const float energy = energy_of(samples, model);
      blocks.push_back({energy, determinant_of(model.tridiagonal, energy, shared.noise_variance)});
    }
  }
  return blocks;
}

Comparison::Distance compare(const Values& reference, const Values& distorted,
                             const Comparison::Shared& shared, const Comparison::Variant& variant) {
  return distance(blocks_of(reference, shared), blocks_of(distorted, shared), shared.noise_variance, variant);
}

Values luma_change(const Picture& earlier, const Picture& later) {
  const Values first = centred(earlier, 0);
  const Values second = centred(later, 0);
  return {first.width(), first.height(), [&](int x, int y) { return first(x, y) - second(x, y); }};
}

}  // namespace

Comparison::Sums ChromaMeasure::plain(const Shared& shared, const Variant& variant, const Picture& reference,
                                      const Picture& distorted) {
  return {compare(centred(reference, 1), centred(distorted, 1), shared, variant),
          compare(centred(reference, 2), centred(distorted, 2), shared, variant)};
}

Comparison::Sums TemporalMeasure::plain(const Shared& shared, const Variant& variant,
                                        const Picture& reference, const Picture& distorted,
                                        const Picture& earlier_reference, const Picture& earlier_distorted) {
  return {compare(luma_change(earlier_reference, reference),
                  luma_change(earlier_distorted, shared.minus_reference ? reference : distorted), shared,
                  variant)};
}

}  // namespace lockstep::speed
