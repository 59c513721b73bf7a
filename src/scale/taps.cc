#include "scale/taps.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <numeric>
#include <ranges>
#include <set>

#include "core/arithmetic.h"

namespace lockstep::scale {
namespace {

// This is the step from one result to the next if the size does not change.
constexpr int64_t kUnitStep = 1 << 16;
// A result's centre is counted in units of 1 / kSample of a source sample.
constexpr int64_t kSample = 2 * kUnitStep;
constexpr int64_t kLobe = int64_t{1} << 30;
constexpr int64_t kPeak = int64_t{1} << 54;

// Returns how many source samples the filter covers when it enlarges.
int span_of(Filter filter) { return std::array{4, 2, 6}.at(static_cast<size_t>(filter)); }

// Evaluates the cubic with B = 0 and C = 0.6. Its factor of 6 makes fewer weights count as negligible, so it
// must stay.
int64_t bicubic(int64_t x) {
  constexpr int64_t kOne = 1 << 24;
  constexpr int64_t kC = 10066329;
  if (x >= 2 * kLobe) return 0;
  const int64_t square = x * x >> 30;
  const int64_t cube = square * x >> 30;
  if (x < kLobe) return 6 * ((2 * kOne - kC) * cube - (3 * kOne - kC) * square + kPeak);
  return 6 * kC * (5 * square - cube - 8 * x + 4 * kLobe);
}

int64_t lanczos(int64_t x) {
  using std::numbers::pi;
  const double t = static_cast<double>(x) / kLobe;
  if (x == 0) return kPeak;
  if (t > 3) return 0;
  return static_cast<int64_t>(std::sin(t * pi) * std::sin(t * pi / 3) / (t * t * pi * pi / 3) * kPeak);
}

int64_t curve(Filter filter, int64_t distance) {
  if (filter == Filter::kBilinear) return std::max<int64_t>(kLobe - distance, 0) << 24;
  return filter == Filter::kBicubic ? bicubic(distance) : lanczos(distance);
}

// One result's weights before they are rounded. They may reach beyond the plane.
struct Window {
  int64_t first = 0;
  std::vector<int64_t> weights;
};

// Returns by how many bits the weights are shifted down, so that their sum fits. FFmpeg stops at 8, which is
// enough for all that it scales in one step.
int attenuation(int sources, int results) {
  const int bits =
      static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(sources / results, 1)))) - 1;
  return std::max(std::min(bits, 8), bits - 4);
}

std::vector<Window> make_windows(int sources, int results, int64_t step, Filter filter) {
  const bool shrinks = step > kUnitStep;
  const int64_t span =
      shrinks ? divide_up<int64_t>(int64_t{span_of(filter)} * sources, results) : span_of(filter);
  const int64_t size = std::max<int64_t>(std::min<int64_t>(1 + span, sources - 2), 1);
  const int64_t divisor = int64_t{1} << attenuation(sources, results);
  std::vector<Window> windows(results);
  for (int i = 0; i < results; ++i) {
    const int64_t centre = (2 * i + 1) * step - kUnitStep;
    Window& window = windows[i];
    // The division rounds toward zero, so at the left edge it is not a floor.
    window.first = (centre - kUnitStep * (size - 2)) / kSample;
    for (int64_t sample = window.first; sample < window.first + size; ++sample) {
      const int64_t distance = std::abs(sample * kSample - centre) * (kLobe / kSample);
      window.weights.push_back(curve(filter, shrinks ? distance * results / sources : distance) / divisor);
    }
  }
  return windows;
}

// Counts how many of the first weights are together too small to matter.
template <class Weights>
int64_t count_negligible(Weights&& weights, int64_t limit) {
  int64_t sum = 0;
  const auto matters = [&](int64_t weight) { return (sum += std::abs(weight)) > limit; };
  return std::ranges::find_if(weights, matters) - weights.begin();
}

// Drops negligible weights from the front of each window, as long as no window then starts before the one to
// its left. Returns the length that the longest window needs.
int trim(std::vector<Window>& windows, int64_t limit) {
  int64_t place = INT64_MAX;
  int64_t length = 1;
  for (Window& window : std::views::reverse(windows)) {
    place = std::min(place, window.first + count_negligible(window.weights, limit));
    window.weights.erase(window.weights.begin(), window.weights.begin() + (place - window.first));
    window.first = place;
    length = std::max(
        length, std::ssize(window.weights) - count_negligible(std::views::reverse(window.weights), limit));
  }
  return static_cast<int>(length);
}

// Each weight hands its rounding error to the next, so that they add up to the unit.
void append_rounded(std::span<const int64_t> weights, int64_t unit, std::vector<int16_t>& rounded) {
  const int64_t quantum =
      std::max<int64_t>((std::reduce(weights.begin(), weights.end()) + unit / 2) / unit, 1);
  int64_t error = 0;
  for (const int64_t weight : weights) {
    const int64_t owed = weight + error;
    const int64_t tap = (owed + (owed < 0 ? -(quantum / 2) : quantum / 2)) / quantum;
    rounded.push_back(static_cast<int16_t>(tap));
    error = owed - tap * quantum;
  }
}

}  // namespace

std::optional<Filter> filter_for(std::string_view flags) {
  using Words = std::set<std::string_view>;
  Words words;
  for (const auto word : std::views::split(flags, '+')) words.emplace(word.begin(), word.end());
  words.erase("");
  for (const auto& [name, filter] : {std::pair("bicubic", Filter::kBicubic),
                                     {"bilinear", Filter::kBilinear},
                                     {"lanczos", Filter::kLanczos}}) {
    if (words == Words{name, "accurate_rnd", "bitexact"}) return filter;
  }
  return std::nullopt;
}

Taps make_taps(int sources, int results, int bits, Filter filter) {
  constexpr int64_t kUnnoticedStep = 10;
  constexpr double kNegligibleShare = 0.002;
  const int64_t step = (kUnitStep * sources + results / 2) / results;
  Taps taps;
  if (std::abs(step - kUnitStep) < kUnnoticedStep) {
    for (int i = 0; i < results; ++i) taps.places.push_back(std::min(i, sources - 1));
    taps.weights.assign(results, static_cast<int16_t>(1 << bits));
    return taps;
  }
  std::vector<Window> windows = make_windows(sources, results, step, filter);
  taps.length = trim(
      windows,
      static_cast<int64_t>(kNegligibleShare * static_cast<double>(kPeak >> attenuation(sources, results))));
  for (const Window& window : windows) {
    // A weight that lies beyond an edge is added to that of the edge sample, before rounding.
    const int64_t place = std::clamp<int64_t>(window.first, 0, sources - taps.length);
    std::vector<int64_t> inside(taps.length);
    for (int64_t k = 0; k < std::min<int64_t>(taps.length, std::ssize(window.weights)); ++k)
      inside[std::clamp<int64_t>(window.first + k, 0, sources - 1) - place] += window.weights[k];
    taps.places.push_back(static_cast<int32_t>(place));
    append_rounded(inside, int64_t{1} << bits, taps.weights);
  }
  return taps;
}

}  // namespace lockstep::scale
