// The definition of float ADM. Every path gives the same bits up to the masked magnitudes, because the angle
// test is a step, and differs only in how it raises them to a power and adds them.
#include <algorithm>
#include <cmath>
#include <limits>

#include "metrics/adm/plain_wavelet.h"
#include "metrics/float_adm/float_adm.h"

namespace lockstep::float_adm {
namespace {

using Details = adm::Details<float>;

float filter(bool high, const std::array<float, 4>& inputs) {
  float sum = tap(high, 0) * inputs[0];
  for (int k = 1; k < 4; ++k) sum += tap(high, k) * inputs[k];
  return sum;
}

// Returns whether the horizontal and vertical details of a position point the same way in both pictures.
bool aligned(const Details& reference, const Details& distorted, int x, int y) {
  const auto dot = [&](const Details& a, const Details& b) {
    return a[0](x, y) * b[0](x, y) + a[1](x, y) * b[1](x, y);
  };
  const float along = dot(reference, distorted);
  return along >= 0 &&
         along * along >= kCosineSquared * dot(reference, reference) * dot(distorted, distorted);
}

// Returns the part of a distorted coefficient that is the reference's detail. It is limited to the
// reference's coefficient or, for a detail that kept its direction, to that times the gain limit.
float restore(float reference, float distorted, bool is_aligned, float gain_limit) {
  const float furthest = is_aligned ? reference * gain_limit : reference;
  return std::clamp(distorted, std::min(furthest, 0.0F), std::max(furthest, 0.0F));
}

// Computes the masking thresholds from the weighted magnitudes of the masking details.
Grid<float> thresholds(const Details& masker, float mask_share) {
  const int width = masker[0].width();
  const int height = masker[0].height();
  const Grid<float> own(width, height,
                        [&](int x, int y) { return masker[0](x, y) + masker[1](x, y) + masker[2](x, y); });
  const Grid<float> columns(width, height, [&](int x, int y) {
    return own(x, fold(y - 1, height)) + own(x, y) + own(x, fold(y + 1, height));
  });
  return {width, height, [&](int x, int y) {
            const float box = columns(fold(x - 1, width), y) + columns(x, y) + columns(fold(x + 1, width), y);
            return (box + own(x, y)) * mask_share;
          }};
}

double power(float magnitude, const Measure::Shared& shared, const Scaling& scaling) {
  if (shared.cubes()) return scaling.of_cubes(magnitude * magnitude * magnitude);
  const double exact = std::pow(std::ldexp(double{magnitude}, scaling.shift), double{shared.exponent});
  // Tiny powers are rounded to float, for the reason given at kSmallestPower.
  return exact < std::numeric_limits<float>::min() ? static_cast<float>(exact) : exact;
}

}  // namespace

Measure::Sums Measure::plain(const Shared& shared, const Variant& variant, const Picture& reference,
                             const Picture& other) {
  const Geometry geometry = adm::geometry_of(reference.format(), shared.first_scale);
  Grid<float> reference_image = adm::centred_luma<float>(reference);
  Grid<float> distorted_image = adm::centred_luma<float>(other);
  Sums sums{};
  for (int scale = 0; scale < kScales; ++scale) {
    const Details original = adm::decompose(reference_image, filter, filter);
    const Details distorted = adm::decompose(distorted_image, filter, filter);
    if (scale < shared.first_scale) continue;

    const Scale& bands = geometry[scale];
    const Scaling scaling(shared, scale, reference.format().depth);
    const auto weighted = [&](auto coefficient) {
      return adm::each_band([&](int band) {
        return Grid<float>(bands.x.size, bands.y.size, [&](int x, int y) {
          return std::abs(scaling.weights[band] * coefficient(band, x, y));
        });
      });
    };
    const auto energies = [&](const Details& magnitudes, const Grid<float>& threshold) {
      return adm::each_band([&](int band) {
        double sum = 0;
        for (int y = bands.y.core.begin; y < bands.y.core.end; ++y) {
          for (int x = bands.x.core.begin; x < bands.x.core.end; ++x) {
            sum += power(std::max(magnitudes[band](x, y) - threshold(x, y), 0.0F), shared, scaling);
          }
        }
        return sum;
      });
    };

    const auto restored_at = [&](int band, int x, int y) {
      return restore(original[band](x, y), distorted[band](x, y), aligned(original, distorted, x, y),
                     variant.gain_limit);
    };
    const Details restored = weighted(restored_at);
    const Details added =
        weighted([&](int band, int x, int y) { return distorted[band](x, y) - restored_at(band, x, y); });
    const Details whole = weighted([&](int band, int x, int y) { return original[band](x, y); });
    sums[scale] = {.restored = energies(restored, thresholds(added, variant.mask_share)),
                   .added = energies(added, thresholds(restored, variant.mask_share)),
                   .reference = energies(whole, Grid<float>(bands.x.size, bands.y.size))};
  }
  return sums;
}

}  // namespace lockstep::float_adm
