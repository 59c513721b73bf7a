#include "video/match/scenes.h"

#include <algorithm>
#include <cstdlib>

namespace lockstep::video {
namespace {

// A flash or fast motion changes the frames nearby as well, and a cut does not.
bool is_cut(std::span<const float> changes, size_t at) {
  constexpr float kLeastChange = 5;
  constexpr float kLeastRatio = 2.5;
  constexpr size_t kReach = 2;
  for (size_t near = at - std::min(at, kReach); near < std::min(at + kReach + 1, changes.size()); ++near) {
    if (near != at && changes[at] < kLeastRatio * changes[near]) return false;
  }
  return changes[at] >= kLeastChange;
}

}  // namespace

float mean_difference(std::span<const uint8_t> one, std::span<const uint8_t> other) {
  int sum = 0;
  for (size_t i = 0; i < one.size(); ++i) sum += std::abs(one[i] - other[i]);
  return static_cast<float>(sum) / static_cast<float>(one.size());
}

std::vector<Scene> find_scenes(std::span<const float> changes, uint64_t least_frames) {
  std::vector<Scene> scenes{{0, changes.size()}};
  for (uint64_t at = least_frames; at + least_frames <= changes.size(); ++at) {
    if (at - scenes.back().first < least_frames || !is_cut(changes, at)) continue;
    scenes.back().end = at;
    scenes.push_back({at, changes.size()});
  }
  return scenes;
}

}  // namespace lockstep::video
