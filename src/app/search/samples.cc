#include "app/search/samples.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace lockstep::search {
namespace {

// An encode's first frames lie near its key frame, and its last ones get fewer bits since nothing refers to
// them. Those between score within 0.2 VMAF of the same frames of a whole encode, on average.
constexpr uint64_t kLeadIn = 4;
constexpr uint64_t kWindowFrames = 32;
constexpr uint64_t kLeadOut = 12;
static_assert(kLeadIn + kWindowFrames + kLeadOut == kSampleFrames);

// The traits are the logarithms of texture, edges, motion and bitrate.
using Traits = std::array<double, 4>;

struct Window {
  Scene frames;
  Traits traits{};
};

Traits traits_of(std::span<const Complexity> frames, double bitrate) {
  // Adding this keeps the logarithms of blank and still frames finite.
  constexpr double kFlat = 0.1;
  const auto log_of_mean = [](std::span<const Complexity> part, float Complexity::*member) {
    double sum = 0;
    for (const Complexity& frame : part) sum += frame.*member;
    return std::log(kFlat + sum / std::max(static_cast<double>(part.size()), 1.0));
  };
  // The first frame's motion may be that of a cut.
  return {log_of_mean(frames, &Complexity::texture), log_of_mean(frames, &Complexity::edges),
          log_of_mean(frames.subspan(1), &Complexity::motion), std::log1p(bitrate)};
}

std::vector<Window> cut_into_windows(std::span<const Complexity> frames, const BitrateOf& bitrate_of) {
  std::vector<Window> windows;
  for (const Scene& scene : find_scenes(frames, kWindowFrames / 2)) {
    const uint64_t count = std::max<uint64_t>((scene.frames() + kWindowFrames / 2) / kWindowFrames, 1);
    for (uint64_t i = 0; i < count; ++i) {
      const Scene part{scene.first + scene.frames() * i / count,
                       scene.first + scene.frames() * (i + 1) / count};
      windows.push_back({part, traits_of(frames.subspan(part.first, part.frames()), bitrate_of(part))});
    }
  }
  return windows;
}

Traits centre_of(std::span<const Window> group) {
  Traits centre{};
  for (const Window& window : group) {
    for (size_t i = 0; i < centre.size(); ++i)
      centre[i] += window.traits[i] / static_cast<double>(group.size());
  }
  return centre;
}

// Halves the windows along the trait in which they differ most, until there are that many groups.
void split(std::span<Window> windows, size_t count, std::vector<std::span<Window>>& groups) {
  if (count == 1) return groups.push_back(windows);
  const Traits centre = centre_of(windows);
  Traits spread{};
  for (const Window& window : windows) {
    for (size_t i = 0; i < spread.size(); ++i) spread[i] += std::pow(window.traits[i] - centre[i], 2);
  }
  const size_t widest = std::ranges::max_element(spread) - spread.begin();
  std::ranges::stable_sort(windows, {}, [&](const Window& window) { return window.traits[widest]; });
  const size_t middle = windows.size() * (count / 2) / count;
  split(windows.first(middle), count / 2, groups);
  split(windows.subspan(middle), count - count / 2, groups);
}

const Window& most_typical(std::span<const Window> group) {
  const Traits centre = centre_of(group);
  return *std::ranges::min_element(group, {}, [&](const Window& window) {
    double squares = 0;
    for (size_t i = 0; i < centre.size(); ++i) squares += std::pow(window.traits[i] - centre[i], 2);
    return squares;
  });
}

}  // namespace

std::vector<Segment> choose_samples(std::span<const Complexity> frames, const BitrateOf& bitrate_of,
                                    size_t count, uint64_t history) {
  std::vector<Window> windows = cut_into_windows(frames, bitrate_of);
  std::vector<std::span<Window>> groups;
  split(windows, std::min(count, windows.size()), groups);
  std::vector<Segment> samples;
  for (const std::span<const Window> group : groups) {
    uint64_t covered = 0;
    for (const Window& window : group) covered += window.frames.frames();
    const Scene scored = most_typical(group).frames;
    samples.push_back({.encoded = {scored.first - std::min(scored.first, std::max(kLeadIn, history)),
                                   std::min<uint64_t>(scored.end + kLeadOut, frames.size())},
                       .scored = scored,
                       .weight = static_cast<double>(covered) / static_cast<double>(frames.size())});
  }
  return samples;
}

}  // namespace lockstep::search
