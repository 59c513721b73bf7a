#include "video/match/shift_search.h"

#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <set>
#include <span>

namespace lockstep::video {
namespace {

// A sketch is a random projection of a frame's change and of its picture to a few numbers. Unlike a smaller
// thumbnail, it preserves a small moving area.
constexpr int kChangeValues = 64;
constexpr int kPictureValues = 32;
using Sketch = std::array<int8_t, kChangeValues + kPictureValues>;

// The two parts of a sketch are scaled to these norms. The change tells frames apart better, so it weighs
// more.
constexpr double kChangeLength = 240;
constexpr double kPictureLength = kChangeLength / 2;

// Two blocks are taken to match if the mean product of their sketches exceeds this.
constexpr double kFits = 0.45;

class Projection {
 public:
  Projection() {
    std::mt19937 random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): every machine must draw the same numbers.
    for (uint32_t& draw : draws_) draw = random();
  }

  Sketch operator()(const Step& step) const {
    std::array<double, kChangeValues> change{};
    std::array<double, kPictureValues> picture{};
    for (int cell = 0; cell < kThumbnailCells; ++cell) {
      // Different bits of one random number choose the cell's sign and its place in each part.
      const double sign = draws_[cell] >> 31 != 0 ? -1 : 1;
      const double now = step.now.value(cell);
      change[draws_[cell] % kChangeValues] += sign * (now - step.before.value(cell));
      picture[(draws_[cell] >> 8) % kPictureValues] += sign * now;
    }
    Sketch sketch{};
    quantise(change, kChangeLength, sketch.data());
    quantise(picture, kPictureLength, sketch.data() + kChangeValues);
    return sketch;
  }

 private:
  static void quantise(std::span<const double> values, double length, int8_t* out) {
    const double energy = std::inner_product(values.begin(), values.end(), values.begin(), kStillEnergy);
    const double scale = length / std::sqrt(energy);
    for (const double value : values) *out++ = static_cast<int8_t>(std::clamp(value * scale, -127.0, 127.0));
  }

  std::array<uint32_t, kThumbnailCells> draws_{};
};

int32_t sketch_product(const Sketch& one, const Sketch& other) {
  int32_t sum = 0;
  for (size_t i = 0; i < one.size(); ++i) sum += int16_t{one[i]} * int16_t{other[i]};
  return sum;
}

struct Block {
  std::vector<Sketch> sketches;
  // These are the reference frames that the cadence gives the block's frames.
  std::span<const int64_t> places;

  double fit(const std::vector<Sketch>& reference, int64_t shift, size_t every = 1) const {
    int64_t sum = 0;
    for (size_t i = 0; i < sketches.size(); i += every) {
      const int64_t frame = places[i] + shift;
      if (frame >= 0 && frame < std::ssize(reference)) sum += sketch_product(sketches[i], reference[frame]);
    }
    return static_cast<double>(sum) * static_cast<double>(every) /
           (kChangeLength * kChangeLength * static_cast<double>(sketches.size()));
  }
};

// Ranks all shifts within reach by a few frames of the block, and then the best of them by the whole block.
int64_t best_shift(const std::vector<Sketch>& reference, const Block& block, int64_t around, int64_t reach) {
  constexpr int64_t kFinalists = 256;
  constexpr size_t kSiftEvery = 7;
  const int64_t low = std::max(around - reach, -block.places.back());
  const int64_t high = std::min(around + reach, std::ssize(reference) - 1 - block.places.front());
  if (low > high) return around;
  std::vector<std::pair<double, int64_t>> ranking;
  ranking.reserve(high - low + 1);
  const auto rank = [&](int64_t shift, size_t every) {
    // Among shifts that fit equally well, as in a looped clip, the nearest wins.
    constexpr double kTieBreakPerFrame = 1e-6;
    const double remoteness = kTieBreakPerFrame * static_cast<double>(std::abs(shift - around));
    return std::pair(remoteness - block.fit(reference, shift, every), shift);
  };
  for (int64_t shift = low; shift <= high; ++shift) ranking.push_back(rank(shift, kSiftEvery));
  if (std::ssize(ranking) > kFinalists) {
    std::ranges::nth_element(ranking, ranking.begin() + kFinalists);
    ranking.resize(kFinalists);
  }
  for (auto& entry : ranking) entry = rank(entry.second, /*every=*/1);
  return std::ranges::min(ranking).second;
}

}  // namespace

int64_t search_reach(const Index& reference) {
  constexpr double kSeconds = 600;
  constexpr double kShortestPeriod = 1.0 / 240;
  constexpr double kLongestPeriod = 1.0 / 60;
  const double period = reference.period() > 0 ? reference.period() : kLongestPeriod;
  return std::llround(kSeconds / std::clamp(period, kShortestPeriod, kLongestPeriod)) + kBlockFrames;
}

std::vector<std::vector<int64_t>> propose_shifts(const Index& reference, const Index& distorted,
                                                 const Cadence& cadence) {
  // A block also tries its neighbours' shifts, so where searches keep finding nothing new, not every block
  // needs one.
  constexpr int kNeighbours = 2;
  constexpr int kEagerSearches = 16;
  constexpr double kDecline = 0.85;

  const Projection project;
  std::vector<Sketch> sketches;
  sketches.reserve(reference.size());
  for (int64_t frame = 0; frame < reference.size(); ++frame)
    sketches.push_back(project(reference.step(frame, cadence.stride)));
  const int64_t reach = search_reach(reference);

  std::vector<std::array<int64_t, 2>> found;
  int64_t shift = 0;
  // This is how well `shift` fitted the last block that matched.
  double level = 2;
  int idle_searches = 0;
  for (int64_t first = 0; first < distorted.size(); first += kBlockFrames) {
    const int64_t count = std::min(kBlockFrames, distorted.size() - first);
    Block block{.places = std::span(cadence.frames).subspan(first, count)};
    for (int64_t i = 0; i < count; ++i) block.sketches.push_back(project(distorted.step(first + i)));
    int64_t best = shift;
    const bool eager = idle_searches < kEagerSearches;
    const bool due = eager || found.size() % (kNeighbours + 1) == 0;
    if (due && block.fit(sketches, shift) < (eager ? std::max(kFits, kDecline * level) : kFits)) {
      best = best_shift(sketches, block, shift, reach);
      ++idle_searches;
    }
    found.push_back({shift, best});
    const double fit = block.fit(sketches, best);
    if (fit > kFits && best != shift) idle_searches /= 2;
    if (fit > kFits) std::tie(shift, level) = std::pair(best, fit);
  }

  // A difference in length is often a slate or a late start, so the shift that lines the ends up is tried
  // too.
  const int64_t by_ends = reference.size() - 1 - cadence.frames.back();
  std::vector<std::vector<int64_t>> shifts;
  for (int64_t block = 0; block < std::ssize(found); ++block) {
    std::set<int64_t> near{0, std::abs(by_ends) <= reach ? by_ends : 0};
    const int64_t end = std::min<int64_t>(block + kNeighbours + 1, std::ssize(found));
    for (int64_t other = std::max<int64_t>(block - kNeighbours, 0); other < end; ++other)
      near.insert(found[other].begin(), found[other].end());
    shifts.emplace_back(near.begin(), near.end());
  }
  return shifts;
}

}  // namespace lockstep::video
