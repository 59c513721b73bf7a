#include "video/match/alignment.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

namespace lockstep::video {
namespace {

// An eighth of a level on average, so that rounding alone decides nothing.
constexpr int kNoise = std::tuple_size_v<Thumbnail>;

template <class Sample>
uint64_t luma_distance_of(const Picture& one, const Picture& other) {
  uint64_t sum = 0;
  for (int y = 0; y < one.format().height; ++y) {
    const Sample* left = one.plane(0).row<Sample>(y);
    const Sample* right = other.plane(0).row<Sample>(y);
    for (int x = 0; x < one.format().width; ++x) sum += std::abs(left[x] - right[x]);
  }
  return sum;
}

}  // namespace

bool far_better(int cost, int other_cost) { return 2 * cost + kNoise < other_cost; }

uint64_t luma_distance(const Picture& one, const Picture& other) {
  return one.format().depth > 8 ? luma_distance_of<uint16_t>(one, other)
                                : luma_distance_of<uint8_t>(one, other);
}

int find_offset(std::span<const Thumbnail* const> reference, std::span<const Thumbnail* const> distorted) {
  const auto cost = [&](size_t frame, int offset) -> std::optional<int> {
    const size_t in_reference = frame + std::max(offset, 0);
    const size_t in_distorted = frame + std::max(-offset, 0);
    if (in_reference >= reference.size() || in_distorted >= distorted.size()) return std::nullopt;
    return distance(*reference[in_reference], *distorted[in_distorted]);
  };
  const int unshifted = cost(0, 0).value_or(0);

  // Frames that fit alike either way, as in a still moment, neither extend the run nor end it.
  const auto cost_of_run = [&](int offset) -> std::optional<int> {
    if (!far_better(cost(0, offset).value_or(unshifted), unshifted)) return std::nullopt;
    int total = 0;
    int votes = 0;
    for (size_t frame = 0; votes < kAlignmentRun; ++frame) {
      const std::optional<int> shifted = cost(frame, offset);
      if (!shifted) return std::nullopt;
      const int plain = cost(frame, 0).value_or(0);
      if (far_better(plain, *shifted)) return std::nullopt;
      if (!far_better(*shifted, plain)) continue;
      total += *shifted;
      ++votes;
    }
    return total;
  };

  int best = 0;
  std::optional<int> best_cost;
  for (int size = 1; size <= kAlignmentReach; ++size) {
    for (const int offset : {size, -size}) {
      const std::optional<int> run = cost_of_run(offset);
      if (!run || (best_cost && *run >= *best_cost)) continue;
      best = offset;
      best_cost = run;
    }
  }
  return best;
}

}  // namespace lockstep::video
