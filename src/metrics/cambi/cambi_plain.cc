// The definition of CAMBI.
#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "core/grid.h"
#include "metrics/cambi/cambi.h"

namespace lockstep::cambi {
namespace {

using Codes = Grid<int>;
using Flags = Grid<uint8_t>;

Codes resampled(const Codes& luma, Size size) {
  const std::vector<int> columns = picks(luma.width(), size.width);
  const std::vector<int> rows = picks(luma.height(), size.height);
  return {size.width, size.height, [&](int x, int y) { return luma(columns[x], rows[y]); }};
}

// The last row and column are repeated outwards.
int repeated(const Codes& codes, int x, int y) {
  return codes(std::min(x, codes.width() - 1), std::min(y, codes.height() - 1));
}

// Undoes the dither that video of fewer than 10 bits may have.
Codes smoothed(const Codes& codes) {
  return {codes.width(), codes.height(), [&](int x, int y) {
            return (codes(x, y) + repeated(codes, x + 1, y) + repeated(codes, x, y + 1) +
                    repeated(codes, x + 1, y + 1)) /
                   4;
          }};
}

Flags flatness_mask(const Codes& codes, int bound) {
  const int width = codes.width();
  const int height = codes.height();
  const Flags level(width, height, [&](int x, int y) {
    return codes(x, y) == repeated(codes, x + 1, y) && codes(x, y) == repeated(codes, x, y + 1);
  });
  const auto sum_around = [](int centre, int size, const auto& value_at) {
    int sum = 0;
    for (int i = std::max(centre - kMaskRadius, 0); i <= std::min(centre + kMaskRadius, size - 1); ++i)
      sum += value_at(i);
    return sum;
  };
  const Flags across(width, height,
                     [&](int x, int y) { return sum_around(x, width, [&](int i) { return level(i, y); }); });
  return {width, height,
          [&](int x, int y) { return sum_around(y, height, [&](int i) { return across(x, i); }) > bound; }};
}

template <class T>
Grid<T> even_samples(const Grid<T>& grid) {
  return {(grid.width() + 1) / 2, (grid.height() + 1) / 2, [&](int x, int y) { return grid(2 * x, 2 * y); }};
}

Codes mode_filtered(const Codes& codes) {
  const int width = codes.width();
  const int height = codes.height();
  const Codes across(width, height, [&](int x, int y) {
    return x == 0 || x == width - 1 ? codes(x, y) : vote(codes(x - 1, y), codes(x, y), codes(x + 1, y));
  });
  return {width, height, [&](int x, int y) {
            if (y == 0 || y == height - 1) return codes(x, y);
            return vote(across(x, y - 1), across(x, y), across(x, y + 1));
          }};
}

// `counts` says how many flat samples of each code lie in the window around a sample of `code`.
float banding(int code, const std::vector<int>& counts, const Visibility& visibility,
              const std::vector<float>& reciprocals) {
  const auto count = [&](int of) { return of < 0 || of > kMaxCode ? 0 : counts[of]; };
  const int own = count(code);
  float worst = 0;
  for (int step = 1; step <= visibility.largest_step(); ++step) {
    if (!visibility.codes_for(step).has(code)) continue;
    const int other = std::max(count(code + step), count(code - step));
    worst = std::max(worst, static_cast<float>(step_gain(step) * own * other) * reciprocals[own + other]);
  }
  return worst;
}

void write_map(const Analysis& analysis, const Codes& codes, const Flags& flat, float* map) {
  const std::vector<float> reciprocals = analysis.reciprocals();
  const int radius = analysis.window / 2;
  for (int y = 0; y < codes.height(); ++y) {
    std::vector<int> counts(kMaxCode + 1);
    const auto count_column = [&](int x, int sign) {
      if (x < 0 || x >= codes.width()) return;
      for (int row = std::max(y - radius, 0); row <= std::min(y + radius, codes.height() - 1); ++row)
        counts[codes(x, row)] += sign * flat(x, row);
    };
    for (int x = 0; x < radius; ++x) count_column(x, 1);
    for (int x = 0; x < codes.width(); ++x) {
      count_column(x + radius, 1);
      *map++ = flat(x, y) != 0 ? banding(codes(x, y), counts, analysis.visibility, reciprocals) : 0;
      count_column(x - radius, -1);
    }
  }
}

// Returns false if a sample is too large for the bit depth.
bool write_maps(const Analysis& analysis, const Picture& picture, std::span<float> maps) {
  const int depth = picture.format().depth;
  Codes codes = resampled(samples_of<int>(picture, 0), analysis.size);
  for (int y = 0; y < codes.height(); ++y) {
    for (int x = 0; x < codes.width(); ++x) {
      if (codes(x, y) >> depth != 0) return false;
      codes(x, y) = to_ten_bits(codes(x, y), depth);
    }
  }
  if (analysis.smoothed) codes = smoothed(codes);
  Flags flat = flatness_mask(codes, analysis.flatness_bound());
  for (int scale = 0; scale < kScales; ++scale) {
    if (scale > 0 || analysis.halved) {
      codes = even_samples(codes);
      flat = even_samples(flat);
    }
    codes = mode_filtered(codes);
    write_map(analysis, codes, flat, &maps[analysis.samples_before(scale)]);
  }
  return true;
}

uint64_t sum_of_largest(std::span<float> values, size_t count) {
  std::ranges::nth_element(values, values.begin() + static_cast<ptrdiff_t>(count) - 1, std::greater());
  uint64_t sum = 0;
  for (const float value : values.first(count)) sum += static_cast<uint64_t>(value * (1 << kFractionBits));
  return sum;
}

}  // namespace

Measure::Sums Measure::plain(const Shared& analysis, const Variant& variant, const Picture& reference,
                             const Picture& distorted) {
  std::vector<float> maps(Maps::length(analysis));
  if (!write_maps(analysis, analysis.of_reference ? reference : distorted, maps)) return {.beyond_depth = 1};
  Sums sums{};
  for (int scale = 0; scale < kScales; ++scale) {
    const Size size = analysis.scale(scale);
    sums.worst[scale] = sum_of_largest({&maps[analysis.samples_before(scale)], size.samples()},
                                       pooled_count(variant.share, size));
  }
  return sums;
}

void Maps::plain(const Shared& analysis, const Variant& /*variant*/, const Picture& /*reference*/,
                 const Picture& distorted, std::span<float> maps) {
  write_maps(analysis, distorted, maps);
}

}  // namespace lockstep::cambi
