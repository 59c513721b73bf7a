// The distance between the blocks of two planes. Every path ends here, on the host.
#include <cmath>
#include <numbers>

#include "metrics/speed/model.h"

namespace lockstep::speed {
namespace {

// Each entropy is weighted by a blend of both blocks' energies. For each speed_weight_var_mode, this gives
// the distorted block's share in the blend for the reference's entropy, and in the blend for its own.
constexpr std::array<std::array<double, 2>, 7> kShares{
    {{0, 1}, {0, 0}, {1, 1}, {0.5, 0.5}, {0, 0.5}, {0, 0.25}, {0, 0.75}}};
constexpr int kFirstUnevenMode = 4;

// This is about the least distance that rounding leaves between identical planes, in the modes from
// kFirstUnevenMode on.
constexpr double kLeastRemainder = 5e-8;

double entropy_of(double log_determinant) {
  return log_determinant + kPatch * std::log2(2 * std::numbers::pi * std::numbers::e);
}

float entropy_of(const BlockFit& block) {
  const Determinant& determinant = block.determinant;
  return static_cast<float>(entropy_of(std::log2(double{determinant.fraction}) + determinant.exponent));
}

// As in libvmaf, one energy is added to 1 in float and a blend in double. In the uneven modes that keeps the
// distance of identical planes just above 0, and the v1 models replace a score of exactly 0 by a much larger
// one.
double weight_of(float reference, float distorted, double share) {
  if (share == 0 || share == 1) return std::log2(double{1 + (share == 0 ? reference : distorted)});
  if (share == 0.5) return std::log2(1 + double{reference + distorted} / 2);
  return std::log2(1 + ((1 - share) * reference + share * distorted));
}

}  // namespace

Comparison::Distance distance(std::span<const BlockFit> reference, std::span<const BlockFit> distorted,
                              float noise_variance, const Comparison::Variant& variant) {
  if (reference[0].determinant.fraction == 0 || distorted[0].determinant.fraction == 0) return {};
  const double floor = entropy_of(kPatch * std::log2((1 + variant.floor) * noise_variance));
  double sum = 0;
  bool any = false;
  for (size_t i = 0; i < reference.size(); ++i) {
    const std::array entropies{entropy_of(reference[i]), entropy_of(distorted[i])};
    if (entropies[0] < floor && entropies[1] < floor) continue;
    const auto weighted = [&](int side) {
      const double share = kShares.at(variant.weighting)[side];
      return static_cast<float>(entropies[side] * weight_of(reference[i].energy, distorted[i].energy, share));
    };
    sum += std::abs(weighted(0) - weighted(1));
    any = true;
  }
  // Now and then the rounding error vanishes by chance, which would move that frame's VMAF by several points.
  const bool vanished = sum == 0 && any && variant.weighting >= kFirstUnevenMode;
  return {static_cast<float>(vanished ? kLeastRemainder : sum / static_cast<double>(reference.size())), 1};
}

}  // namespace lockstep::speed
