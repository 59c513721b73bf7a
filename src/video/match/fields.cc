#include "video/match/fields.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace lockstep::video {
namespace {

constexpr int kColumns = 128;

// Calls `visit` with evenly spread columns.
template <class Visit>
void for_columns(int width, Visit visit) {
  for (int x = 0; x < width; x += std::max(width / kColumns, 1)) visit(x);
}

}  // namespace

FieldChange FieldChange::between(const Picture& before, const Picture& now) {
  std::array<double, 2> sums{};
  double samples = 0;
  for (int y = 0; y < now.format().height; ++y) {
    for_columns(now.format().width, [&](int x) {
      sums[y % 2] += std::abs(luma_at(now, x, y) - luma_at(before, x, y));
      samples += 0.5;
    });
  }
  return {sums[0] / samples, sums[1] / samples};
}

bool shows_pulldown(std::span<const FieldChange> changes) {
  constexpr size_t kCycle = 5;
  constexpr size_t kLeastCycles = 3;
  if (changes.size() < kLeastCycles * kCycle) return false;

  // Returns which field consistently changes less at that place in the cycle: 1 for the top, -1 for the
  // bottom, or 0 for neither. A poor encode leaves only a small difference, so its consistency is tested
  // rather than its size.
  const auto repeated_field = [&](size_t place) {
    constexpr double kNoise = 0.2;
    constexpr double kLeastMean = 0.02;
    constexpr double kStandardErrors = 5;
    double cycles = 0;
    double sum = 0;
    double squares = 0;
    for (size_t i = place % kCycle; i < changes.size(); i += kCycle, ++cycles) {
      const double balance =
          (changes[i].bottom - changes[i].top) / (changes[i].bottom + changes[i].top + kNoise);
      sum += balance;
      squares += balance * balance;
    }
    const double mean = sum / cycles;
    const double standard_error = std::sqrt(std::max(squares / cycles - mean * mean, 0.0) / (cycles - 1));
    if (std::abs(mean) < std::max(kLeastMean, kStandardErrors * standard_error)) return 0;
    return mean > 0 ? 1 : -1;
  };
  for (size_t place = 0; place < kCycle; ++place) {
    if (repeated_field(place) > 0 && (repeated_field(place + 2) < 0 || repeated_field(place + 3) < 0))
      return true;
  }
  return false;
}

bool has_both_fields(std::span<const PicturePair> pairs, Picture PicturePair::*interlaced) {
  constexpr float kCombHeight = 8;
  constexpr double kLeastCombedShare = 0.002;
  constexpr double kMostLossRatio = 3;
  constexpr double kChance = 20;
  constexpr double kLeastCombLeft = 0.3;
  // A combed sample is lost if the copy differs from it by more than this share of the comb's height.
  constexpr float kLostShare = 0.75F;
  Picture PicturePair::*other =
      interlaced == &PicturePair::reference ? &PicturePair::distorted : &PicturePair::reference;

  // A deinterlaced copy differs only where the picture is combed. A sample is combed if it differs from the
  // rows beside it far more than from the nearest rows of its own field.
  double samples = 0;
  double combed = 0;
  double comb_energy = 0;
  double comb_left = 0;
  // This counts, for each field, the combed samples that the other video does not reproduce.
  std::array<double, 2> lost{};
  for (const PicturePair& pair : pairs) {
    const Picture& woven = pair.*interlaced;
    const Picture& copy = pair.*other;
    for (int y = 2; y + 2 < woven.format().height; ++y) {
      for_columns(woven.format().width, [&](int x) {
        ++samples;
        const auto comb = [&](const Picture& picture) {
          return luma_at(picture, x, y) - (luma_at(picture, x, y - 1) + luma_at(picture, x, y + 1)) / 2;
        };
        const float height = comb(woven);
        const float within_field =
            luma_at(woven, x, y) - (luma_at(woven, x, y - 2) + luma_at(woven, x, y + 2)) / 2;
        if (std::abs(height) < kCombHeight + 2 * std::abs(within_field)) return;
        ++combed;
        comb_energy += height * height;
        comb_left += height * comb(copy);
        if (std::abs(luma_at(woven, x, y) - luma_at(copy, x, y)) > kLostShare * std::abs(height))
          ++lost[y % 2];
      });
    }
  }
  // A deinterlacer keeps one field and replaces the other, or blends the two. An encoder treats both alike.
  const auto [fewer, more] = std::ranges::minmax(lost);
  if (more > kMostLossRatio * fewer + kChance) return false;
  return combed <= kLeastCombedShare * samples || comb_left > kLeastCombLeft * comb_energy;
}

}  // namespace lockstep::video
