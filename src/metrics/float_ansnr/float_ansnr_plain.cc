// The definition of the two energies.
#include <cstdlib>

#include "core/borders.h"
#include "core/grid.h"
#include "metrics/float_ansnr/float_ansnr.h"

namespace lockstep::float_ansnr {
namespace {

Grid<int64_t> smoothed(const Picture& picture, int radius, int (*weight)(int across, int down)) {
  const Grid<int> luma = samples_of<int>(picture, 0);
  const int grey = 1 << (picture.format().depth - 1);
  return {luma.width(), luma.height(), [&](int x, int y) {
            int sum = 0;
            for (int j = -radius; j <= radius; ++j) {
              for (int i = -radius; i <= radius; ++i) {
                sum += weight(std::abs(i), std::abs(j)) *
                       (luma(fold(x + i, luma.width()), fold(y + j, luma.height())) - grey);
              }
            }
            return sum;
          }};
}

}  // namespace

Measure::Sums Measure::plain(const Shared& /*shared*/, const Variant& /*variant*/, const Picture& reference,
                             const Picture& distorted) {
  const Grid<int64_t> wanted = smoothed(reference, /*radius=*/1, reference_weight);
  const Grid<int64_t> got = smoothed(distorted, /*radius=*/2, distorted_weight);
  Sums sums{};
  for (int y = 0; y < wanted.height(); ++y) {
    for (int x = 0; x < wanted.width(); ++x) {
      const int64_t noise = kDistortedGain * wanted(x, y) - kReferenceGain * got(x, y);
      sums.signal.add(wanted(x, y) * wanted(x, y));
      sums.noise.add(noise * noise);
    }
  }
  return sums;
}

}  // namespace lockstep::float_ansnr
