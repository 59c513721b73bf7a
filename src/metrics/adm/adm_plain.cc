// The definition of integer ADM. Every cast to a narrower type wraps, and is part of the definition.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <vector>

#include "metrics/adm/adm.h"
#include "metrics/adm/plain_wavelet.h"

namespace lockstep::adm {
namespace {

int64_t wrap16(int64_t value) { return static_cast<int16_t>(value); }
int64_t wrap32(int64_t value) { return static_cast<int32_t>(value); }

Details<int32_t> decompose(Grid<int32_t>& image, int scale, int depth, bool wants_details) {
  const auto filter = [](int shift) {
    return [shift](bool high, const std::array<int32_t, 4>& inputs) {
      int64_t sum = 0;
      for (int k = 0; k < 4; ++k) sum += int64_t{tap(high, k)} * inputs[k];
      return round_shift(sum, shift);
    };
  };
  return adm::decompose(image, filter(column_shift(scale, depth)), filter(row_shift(scale)), wants_details);
}

// How visible a coefficient is, and how much it masks its neighbours and its own place.
struct Weighted {
  int64_t magnitude;
  int64_t side;
  int64_t centre;
};

Weighted weigh(int64_t coefficient, int64_t weight, int scale, int band) {
  const int64_t product = weight * coefficient;
  if (scale == 0) {
    const int64_t masker = std::abs(wrap16(band < 2 ? round_shift(product, 15) : (product + 65535) >> 17));
    return {std::abs(product), wrap16(round_shift(kFineSide * masker, 12)),
            wrap16(round_shift(kFineCentre * masker, 12))};
  }
  // libvmaf subtracts the half that should be added for rounding, and scores depend on that.
  const int64_t magnitude = std::abs(wrap32(round_shift(product, 28)));
  const int64_t half = int64_t{1} << 31;
  return {magnitude, (kCoarseSide * magnitude - half) >> 32, (kCoarseCentre * magnitude - half) >> 32};
}

Grid<int32_t> thresholds(const Details<int32_t>& masker, const BandWeights<uint32_t>& weights, int scale) {
  const int width = masker[0].width();
  const int height = masker[0].height();
  const auto all_bands = [&](int x, int y, int64_t Weighted::*part) {
    int64_t sum = 0;
    for (int band = 0; band < 3; ++band) sum += weigh(masker[band](x, y), weights[band], scale, band).*part;
    return sum;
  };
  const Grid<int64_t> sides(width, height, [&](int x, int y) { return all_bands(x, y, &Weighted::side); });
  Grid<int32_t> threshold(width, height);
  std::vector<int64_t> columns(width);
  for (int y = 0; y < height; ++y) {
    const int above = fold(y - 1, height);
    const int below = fold(y + 1, height);
    for (int x = 0; x < width; ++x) columns[x] = sides(x, above) + sides(x, y) + sides(x, below);
    for (int x = 0; x < width; ++x) {
      const int64_t neighbours =
          columns[fold(x - 1, width)] + columns[x] + columns[fold(x + 1, width)] - sides(x, y);
      threshold(x, y) = static_cast<int32_t>(all_bands(x, y, &Weighted::centre) + neighbours);
    }
  }
  return threshold;
}

// Returns the part of a weighted coefficient that stands out above the masking threshold.
int64_t visible_part(int64_t coefficient, int64_t threshold, int64_t weight, int scale, int band) {
  const int64_t mask = threshold << threshold_shift(scale, band);
  return std::max<int64_t>(wrap32(weigh(coefficient, weight, scale, band).magnitude - mask), 0);
}

std::array<uint64_t, 3> masked_energies(const Details<int32_t>& signal, const Details<int32_t>& masker,
                                        const BandWeights<uint32_t>& weights, const Scale& geometry,
                                        int scale) {
  const Grid<int32_t> threshold = thresholds(masker, weights, scale);
  const SumShifts shifts(geometry, scale);
  return each_band([&](int band) {
    uint64_t total = 0;
    for (int y = geometry.y.core.begin; y < geometry.y.core.end; ++y) {
      uint64_t row = 0;
      for (int x = geometry.x.core.begin; x < geometry.x.core.end; ++x) {
        const int64_t visible = visible_part(signal[band](x, y), threshold(x, y), weights[band], scale, band);
        const int64_t square = wrap32(round_shift(visible * visible, square_shift(scale, band)));
        row += round_shift(square * visible, cube_shift(scale, band, shifts.width_bits));
      }
      total += round_masked_row(row, shifts.masked_row);
    }
    return total;
  });
}

std::array<uint64_t, 3> reference_energies(const Details<int32_t>& reference, const Scale& geometry,
                                           int scale) {
  const SumShifts shifts(geometry, scale);
  return each_band([&](int band) {
    uint64_t total = 0;
    for (int y = geometry.y.core.begin; y < geometry.y.core.end; ++y) {
      uint64_t row = 0;
      for (int x = geometry.x.core.begin; x < geometry.x.core.end; ++x) {
        const uint64_t magnitude = std::abs(int64_t{reference[band](x, y)});
        uint64_t square = magnitude * magnitude;
        if (scale > 0) square = (square >> reference_square_shift(scale)) + 1;
        row += round_shift(square * magnitude, shifts.reference_cube);
      }
      total += round_shift(row, shifts.reference_row);
    }
    return total;
  });
}

// The wavelet details of one scale. The distorted picture's are split into `restored` and `added`.
struct SplitDetails {
  Details<int32_t> original;
  Details<int32_t> restored;
  Details<int32_t> added;
};

SplitDetails split(Details<int32_t> original, Details<int32_t> distorted, double gain_limit) {
  const int width = original[0].width();
  const int height = original[0].height();
  const Grid<uint8_t> is_aligned(width, height, [&](int x, int y) {
    return aligned(original[0](x, y), original[1](x, y), distorted[0](x, y), distorted[1](x, y));
  });
  Details<int32_t> restored = each_band([&](int band) {
    return Grid<int32_t>(width, height, [&](int x, int y) {
      return restore(original[band](x, y), distorted[band](x, y), is_aligned(x, y) != 0, gain_limit);
    });
  });
  Details<int32_t> added = std::move(distorted);
  for (int band = 0; band < 3; ++band)
    std::ranges::transform(added[band].all(), restored[band].all(), added[band].all().begin(), std::minus());
  return {std::move(original), std::move(restored), std::move(added)};
}

// Calls visit(scale, SplitDetails) for each scale from `first_scale` on.
template <class Visit>
void for_each_scale(const Picture& reference, const Picture& other, int first_scale, double gain_limit,
                    Visit visit) {
  const int depth = reference.format().depth;
  Grid<int32_t> reference_image = centred_luma<int32_t>(reference);
  Grid<int32_t> distorted_image = centred_luma<int32_t>(other);
  for (int scale = 0; scale < kScales; ++scale) {
    const bool measured = scale >= first_scale;
    Details<int32_t> original = decompose(reference_image, scale, depth, measured);
    Details<int32_t> distorted = decompose(distorted_image, scale, depth, measured);
    if (measured) visit(scale, split(std::move(original), std::move(distorted), gain_limit));
  }
}

}  // namespace

bool aligned(int64_t reference_h, int64_t reference_v, int64_t distorted_h, int64_t distorted_v) {
  const double dot = static_cast<float>(reference_h * distorted_h + reference_v * distorted_v);
  const double reference = static_cast<float>(reference_h * reference_h + reference_v * reference_v);
  const double distorted = static_cast<float>(distorted_h * distorted_h + distorted_v * distorted_v);
  return dot >= 0 && dot * dot >= kCosineSquared * 0x1p-24 * reference * distorted;
}

int64_t restore(int64_t reference, int64_t distorted, bool is_aligned, double gain_limit) {
  if (reference == 0) return 0;
  const int64_t sign = reference < 0 ? -1 : 1;

  // The gain is distorted / reference, limited to 0..1, in units of 2^-15. It is computed with the reciprocal
  // of the reference's top 15 bits.
  const int dropped = std::max(0, static_cast<int>(std::bit_width<uint64_t>(sign * reference)) - 15);
  const int64_t reciprocal = (1 << 30) / round_shift(sign * reference, dropped);
  const int64_t gain =
      std::clamp<int64_t>(round_shift(sign * reciprocal * distorted, 15 + dropped), 0, 32768);

  const int64_t restored = round_shift(gain * reference, 15);
  if (!is_aligned || gain == 0) return restored;
  // A detail that kept its direction and grew was enhanced, which counts as restored up to the limit.
  const double enhanced = static_cast<double>(std::abs(restored)) * gain_limit;
  return sign * std::min(static_cast<int64_t>(enhanced), std::abs(distorted));
}

Measure::Sums Measure::plain(const Shared& shared, const Variant& variant, const Picture& reference,
                             const Picture& other) {
  const Geometry geometry = geometry_of(reference.format(), shared.first_scale);
  Sums sums{};
  const auto add_scale = [&](int scale, const SplitDetails& details) {
    const auto& [original, restored, added] = details;
    const BandWeights<uint32_t>& weights = variant.weights[scale];
    sums[scale].reference = reference_energies(original, geometry[scale], scale);
    sums[scale].restored = masked_energies(restored, added, weights, geometry[scale], scale);
    if (shared.aim) sums[scale].added = masked_energies(added, restored, weights, geometry[scale], scale);
  };
  for_each_scale(reference, other, shared.first_scale, variant.gain_limit, add_scale);
  return sums;
}

Grid<float> lost_detail(const Measure::Shared& shared, const Measure::Variant& variant, double noise_weight,
                        const HeatMap::Request& request) {
  const float noise = std::cbrt(static_cast<float>(noise_weight));
  Grid<float> kept(request.cells.columns, request.cells.rows);
  Grid<float> whole = kept;
  const auto add_scale = [&](int scale, const SplitDetails& details) {
    const BandWeights<uint32_t>& weights = variant.weights[scale];
    const Grid<int32_t> threshold = thresholds(details.added, weights, scale);
    for (int band = 0; band < 3; ++band) {
      const float unit = std::ldexp(1.0F, -(kMaskedCubeBits[scale][band] + square_shift(scale, band)) / 3);
      // The score adds up the roots of sums, so a scale counts by the root of its number of samples.
      const auto share = static_cast<float>(std::cbrt(static_cast<double>(threshold.all().size())));
      const auto add_band = [&](Grid<float>& total, const Grid<int32_t>& signal, bool masked) {
        const Grid<float> cubes =
            mean_by_cell(signal.width(), signal.height(), request.cells, [&](int x, int y) {
              const float visible =
                  unit * static_cast<float>(visible_part(signal(x, y), masked ? threshold(x, y) : 0,
                                                         weights[band], scale, band));
              return visible * visible * visible;
            });
        add_to_cells(total, [&](int x, int y) { return share * (std::cbrt(cubes(x, y)) + noise); });
      };
      add_band(kept, details.restored[band], /*masked=*/true);
      add_band(whole, details.original[band], /*masked=*/false);
    }
  };
  for_each_scale(request.reference, request.distorted, shared.first_scale, variant.gain_limit, add_scale);
  return {kept.width(), kept.height(),
          [&](int x, int y) { return whole(x, y) > kept(x, y) ? 1 - kept(x, y) / whole(x, y) : 0; }};
}

}  // namespace lockstep::adm
