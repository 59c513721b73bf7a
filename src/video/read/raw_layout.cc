#include "video/read/raw_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <limits>
#include <optional>

#include "video/read/planar_source.h"
#include "video/read/raw_samples.h"

namespace lockstep::video {
namespace {

constexpr std::array kChromas{Chroma::k420, Chroma::k422, Chroma::k444};
constexpr int kLeastSide = 32;

// A file is looked at in several places, since films start with black.
constexpr uint64_t kPlaces = 4;

// Returns how much of a pipe is needed to detect frames that are twice as long as the given ones.
uint64_t pipe_bytes(const Format& given) { return stored_frame_bytes(given) * 9 / 4; }

uint64_t frame_samples(const Format& format) { return stored_frame_bytes(format) / format.sample_bytes(); }

// Returns the first sample of a few frames that are spread over the video, leaving room to compare each with
// later ones.
std::vector<uint64_t> places_in(const RawSamples& video, uint64_t frame) {
  std::vector<uint64_t> places(kPlaces);
  for (uint64_t i = 0; i < kPlaces; ++i) places[i] = video.size() / frame * i / kPlaces * frame;
  places.erase(std::unique(places.begin(), places.end()), places.end());
  return places;
}

LayoutVerdict contradiction(std::string evidence, std::string flags) {
  return {.confirmed = false, .evidence = std::move(evidence), .likely_flags = std::move(flags)};
}

std::string depth_flag(unsigned bits) {
  return bits < 1 << 10 ? "-b 10" : bits < 1 << 12 ? "-b 12" : "-b 16";
}

// Gathers statistics of bytes taken two at a time, as the low and the high byte of a sample would be.
struct BytePairs {
  explicit BytePairs(std::span<const uint16_t> bytes) {
    for (size_t at = 0; at + RawSamples::kRunLength <= bytes.size(); at += RawSamples::kRunLength) {
      const auto run = bytes.subspan(at, RawSamples::kRunLength);
      std::array<int, 3> sums{};
      for (size_t i = 0; i + 3 < run.size(); i += 2) {
        bits |= run[i] | run[i + 1] << 8;
        sums[0] += std::abs(run[i] - run[i + 1]);
        sums[1] += std::abs(run[i + 1] - run[i + 2]);
        sums[2] += std::abs(run[i + 1] - run[i + 3]);
      }
      constexpr double kPairs = RawSamples::kRunLength / 2.0 - 1;
      // In a paired run, adjacent bytes differ by this many times as much as high bytes do, plus a margin.
      constexpr int kPairedRatio = 3;
      constexpr int kPairedMargin = 8;
      ++runs;
      within += sums[0] / kPairs;
      across += sums[1] / kPairs;
      if (sums[0] > kPairedRatio * sums[2] + kPairedMargin * kPairs) ++paired_runs;
    }
    within /= std::max(runs, 1);
    across /= std::max(runs, 1);
  }

  // This has every bit that is set in any pair.
  unsigned bits = 0;
  // This is the mean difference between the two bytes of a pair.
  double within = 0;
  // This is the mean difference between a pair's second byte and the next pair's first.
  double across = 0;
  int runs = 0;
  // This counts the runs in which a byte is far closer to the next but one than to the next.
  int paired_runs = 0;
};

// The spot checks include chroma, which lies around half of the maximum however dark the picture is.
BytePairs spot_check(ByteSource& bytes, const Format& given) {
  const RawSamples video(bytes, /*sample_bytes=*/1, pipe_bytes(given));
  const uint64_t frame = stored_frame_bytes(given);
  std::vector<uint16_t> spots;
  for (const uint64_t place : places_in(video, frame))
    std::ranges::copy(video.spread(place / 2 * 2, std::min(frame, video.size() - place)),
                      std::back_inserter(spots));
  return BytePairs(spots);
}

LayoutVerdict check_depth(const BytePairs& pairs, const Format& given) {
  if (given.depth == 8) {
    constexpr unsigned kTopOfLowByte = 0xe0;
    // P010 keeps its ten bits at the top of a sample, so the lowest six are zero.
    constexpr unsigned kP010Padding = 0x3f;
    constexpr unsigned kP010LowBits = 0xc0;
    const bool top_bits_unused =
        pairs.bits < 1 << 12 && (pairs.bits & kTopOfLowByte) != 0 && pairs.bits > 0xff;
    const bool nearly_all_paired = pairs.paired_runs * 10 > pairs.runs * 9;
    if (!top_bits_unused && !nearly_all_paired) return {};
    const bool high_aligned = (pairs.bits & kP010Padding) == 0 && (pairs.bits & kP010LowBits) != 0;
    return contradiction(
        "its bytes pair up into samples of more than 8 bits",
        high_aligned ? "-b 10, after converting it from P010 to yuv420p10le" : depth_flag(pairs.bits));
  }
  if (pairs.bits > 0 && pairs.bits < 1U << (given.depth - 2)) {
    return contradiction(
        fmt::format("no sample uses more than {} bits", std::bit_width(pairs.bits)),
        pairs.bits > 0xff ? depth_flag(pairs.bits) : "-b 8, after converting it to one byte a sample");
  }
  // Only 16 bits need this test. At lower depths such samples exceed the maximum, which every frame is
  // checked for.
  // The two bytes of a real 16-bit sample differ by about 85 on average, far more than this.
  constexpr double kNeighbours = 32;
  if (given.depth == 16 && pairs.within < kNeighbours && pairs.within > pairs.across / 2)
    return contradiction("the two bytes of each sample are as alike as neighbouring 8-bit samples", "-b 8");
  return {};
}

// Returns the layouts whose rows have about `row` samples and whose frames have exactly `frame` samples.
std::vector<Format> layouts_with(int row, uint64_t frame, const Format& given) {
  constexpr int kWidestShape = 8;
  constexpr int kTallestShape = 4;
  std::vector<Format> layouts;
  // Nearby widths are tried too, since slanted detail moves the best match.
  for (const int width : {row, row - 1, row + 1, row - 2, row + 2}) {
    for (const Chroma chroma : kChromas) {
      Format format{std::max(width, 1), 2, given.depth, chroma};
      const uint64_t height = 2 * frame / frame_samples(format);
      if (std::min<uint64_t>(width, height) < kLeastSide ||
          height * kWidestShape < static_cast<uint64_t>(width) ||
          height > static_cast<uint64_t>(width) * kTallestShape)
        continue;
      format.height = static_cast<int>(height);
      if (frame_samples(format) == frame) layouts.push_back(format);
    }
  }
  return layouts;
}

// Examines one place in the video, where a frame starts if the flags are right. All differences are in 8-bit
// levels.
class RawPlace {
 public:
  RawPlace(const RawSamples& video, uint64_t first, const Format& given)
      : video_(video),
        first_(first),
        given_(given),
        frame_(frame_samples(given)),
        level_(1 << (given.depth - 8)) {
    measure_rows();
  }

  LayoutVerdict judge(std::span<const uint64_t> frame_lengths) const {
    const int row = best_row_length();
    const bool given_row_fits = is_dip(given_.width, kFaintDip);
    const double given_cost = frame_cost(frame_, frame_);
    for (const uint64_t frame : frame_lengths) {
      std::vector<Format> layouts = layouts_with(row, frame, given_);
      if (layouts.empty() && given_row_fits) layouts = layouts_with(given_.width, frame, given_);
      if (layouts.empty() || !repeats_better(frame, layouts.front().width)) continue;
      const Format layout = likeliest(layouts);
      return contradiction(fmt::format("its rows repeat after {} samples, and its frames after {} bytes",
                                       layout.width, frame * given_.sample_bytes()),
                           flags_of(layout));
    }
    // Twice the row length fits interlaced video best, so that alone proves nothing.
    if (row > 0 && !given_row_fits && row % given_.width != 0 &&
        row_cost(given_.width) > 2 * row_cost(row) + 1) {
      if (const std::vector<Format> layouts = layouts_with(row, frame_, given_); !layouts.empty()) {
        const Format layout = likeliest(layouts);
        return contradiction(fmt::format("its rows repeat after {} samples", layout.width), flags_of(layout));
      }
    }
    return {.confirmed = given_row_fits && given_cost >= 0 && stands_out(frame_, frame_)};
  }

 private:
  // A dip's cost is below this fraction of the costs on both sides of it.
  static constexpr double kClearDip = 0.6;
  static constexpr double kFaintDip = 0.85;
  // Another frame length wins only if the picture jumps this many times as much at its borders.
  static constexpr double kClearerJump = 1.3;

  // A dip reaches to either side by its distance divided by this.
  static constexpr int kDipWidthDivisor = 8;

  static std::string flags_of(const Format& format) {
    constexpr std::array kNames{"400", "420", "422", "444"};
    return fmt::format("-w {} -h {} -p {} -b {}", format.width, format.height,
                       kNames.at(static_cast<size_t>(format.chroma)), format.depth);
  }

  // Fills `row_costs_` by comparing runs of luma with the samples that follow at each distance up to a few
  // rows.
  void measure_rows() {
    constexpr int kRuns = 24;
    constexpr size_t kRunLength = 96;
    constexpr int kMostRows = 5;
    constexpr uint64_t kScatter = 37;
    const uint64_t luma = std::min(uint64_t{1} * given_.width * given_.height, video_.size() - first_);
    const size_t lags = std::min<uint64_t>(kMostRows * std::max(given_.width, given_.height), luma / 2);
    if (luma < lags + kRunLength) return;
    row_costs_.resize(lags);
    const uint64_t room = luma - lags - kRunLength;
    for (uint64_t run = 0; run < kRuns; ++run) {
      // Each run is moved sideways, since all might otherwise lie in the same column.
      const uint64_t sideways = run * run * kScatter % given_.width;
      const std::vector<uint16_t> samples =
          video_.read(first_ + std::min(room, room * run / kRuns + sideways), lags + kRunLength);
      const std::span all(samples);
      for (size_t lag = 0; lag < lags && lag + kRunLength <= all.size(); ++lag)
        row_costs_[lag] += mean_difference(all.first(kRunLength), all.subspan(lag)) / kRuns / level_;
    }
  }

  double row_cost(int lag) const { return lag < std::ssize(row_costs_) ? row_costs_[lag] : 0; }

  // True if samples match those at distance `lag` clearly better than those a little before and after it.
  bool is_dip(int lag, double depth) const {
    const int aside = std::max(2, lag / kDipWidthDivisor);
    return lag > aside && row_cost(lag) < depth * std::min(row_cost(lag - aside), row_cost(lag + aside));
  }

  // Returns the first of the deep dips, since multiples of the row length fit too, or 0 if there is none. In
  // a regular pattern this is the pattern's period, which fits no layout.
  int best_row_length() const {
    constexpr int kShortestLag = 3;
    constexpr double kNearlyAsDeep = 1.5;
    std::vector<int> dips;
    for (int lag = kShortestLag; lag < std::ssize(row_costs_); ++lag) {
      if (!is_dip(lag, kClearDip)) continue;
      const bool same_dip = !dips.empty() && lag - dips.back() <= dips.back() / kDipWidthDivisor;
      if (!same_dip) dips.push_back(lag);
      if (row_cost(lag) < row_cost(dips.back())) dips.back() = lag;
    }
    if (dips.empty()) return 0;
    const double least = row_cost(std::ranges::min(dips, {}, [&](int lag) { return row_cost(lag); }));
    return *std::ranges::find_if(dips, [&](int lag) { return row_cost(lag) <= kNearlyAsDeep * least; });
  }

  // Returns the mean difference between `length` samples from this place and those `lag` later, or -1 if the
  // video ends too soon.
  double frame_cost(uint64_t lag, uint64_t length) const {
    const uint64_t room = video_.size() - std::min(video_.size(), first_ + lag);
    if (room < length / 4) return -1;
    length = std::min(length, room);
    return mean_difference(video_.spread(first_, length), video_.spread(first_ + lag, length)) / level_;
  }

  // True if the distance `lag` fits far better than two arbitrary distances do.
  bool stands_out(uint64_t lag, uint64_t length) const {
    const double cost = frame_cost(lag, length);
    // A picture that differs by less than this at those distances is too flat to judge.
    constexpr double kLeastDifference = 2;
    const double unrelated =
        std::min(frame_cost(lag * 5 / 7 + 11, length), frame_cost(lag * 4 / 9 + 29, length));
    return cost >= 0 && unrelated > kLeastDifference && cost < unrelated / 2;
  }

  // Returns how much the row before the sample `border` differs from the row after it.
  double jump_at(uint64_t border, uint64_t row) const {
    return mean_difference(video_.read(border - std::min(border, row), row), video_.read(border, row)) /
           level_;
  }

  // Layouts of one width and frame length differ in where luma ends, and the picture jumps there. It may also
  // jump later, between the planes of chroma.
  Format likeliest(std::vector<Format> layouts) const {
    const int width =
        std::ranges::min(layouts, {}, [&](const Format& layout) { return row_cost(layout.width); }).width;
    std::erase_if(layouts, [&](const Format& layout) { return layout.width != width; });
    std::ranges::sort(layouts, {}, &Format::height);
    const auto jump = [&](const Format& layout) {
      const uint64_t frame = frame_samples(layout);
      return jump_at(first_ / frame * frame + uint64_t{1} * width * layout.height, width);
    };
    const double greatest = jump(std::ranges::max(layouts, {}, jump));
    const auto fits = [&](const Format& layout) { return jump(layout) >= greatest / 2; };
    const auto as_given = std::ranges::find(layouts, given_.chroma, &Format::chroma);
    const auto same_height = std::ranges::find(layouts, given_.height, &Format::height);
    for (const auto one_mistake : {same_height, as_given}) {
      if (one_mistake != layouts.end() && fits(*one_mistake)) return *one_mistake;
    }
    return *std::ranges::find_if(layouts, fits);
  }

  struct Jumps {
    double least = std::numeric_limits<double>::max();
    double total = 0;
  };

  // Measures how much the picture jumps where frames of that length would start, as it does from chroma to
  // luma.
  Jumps jumps_between_frames(uint64_t frame, uint64_t row) const {
    constexpr uint64_t kBorders = 8;
    const uint64_t frames = video_.size() / frame;
    Jumps jumps;
    for (uint64_t i = 1; i <= kBorders && frames > 1; ++i) {
      const uint64_t border = ((frames - 1) * i + kBorders - 1) / kBorders * frame;
      const double jump = jump_at(border, row);
      jumps = {std::min(jumps.least, jump), jumps.total + jump};
    }
    return jumps;
  }

  bool repeats_better(uint64_t frame, int row) const {
    const uint64_t length = std::max(frame, frame_);
    const double cost = frame_cost(frame, length);
    const double given_cost = frame_cost(frame_, length);
    if (cost < 0) return false;
    // A given frame may consist of several real ones. It then repeats too, but no better than they do.
    if (frame_ % frame == 0) {
      constexpr double kNoWorse = 1.1;
      return (given_cost < 0 || cost <= kNoWorse * given_cost) && stands_out(frame, length) &&
             jumps_between_frames(frame, row).least > row_cost(row);
    }
    if (2 * cost >= given_cost || !stands_out(frame, length)) return false;
    // Two pictures may alternate, but then every given frame starts with a jump too.
    if (frame % frame_ == 0) {
      return !stands_out(frame_, frame_) ||
             jumps_between_frames(frame, row).least > kClearerJump * jumps_between_frames(frame_, row).least;
    }
    // A picture that moves up or down repeats some rows early or late, but its planes' borders stay.
    const bool is_near = std::max(frame, frame_) < std::min(frame, frame_) * 5 / 4;
    return !is_near ||
           jumps_between_frames(frame, row).total > kClearerJump * jumps_between_frames(frame_, row).total;
  }

  const RawSamples& video_;
  uint64_t first_;
  Format given_;
  uint64_t frame_;
  double level_;
  // This holds the mean difference between samples at each distance.
  std::vector<double> row_costs_;
};

// Returns the frame lengths worth trying, in rising order. For a file these divide its size, and for a pipe
// they are the lengths that common mistakes give.
std::vector<uint64_t> other_frame_lengths(uint64_t given, std::optional<uint64_t> total) {
  constexpr uint64_t kReach = 16;
  std::vector<uint64_t> lengths;
  // The divisors of this multiple include the ratios between the chroma formats and between the depths.
  constexpr uint64_t kMultipleForPipes = 72;
  const uint64_t whole = total.value_or(given * kMultipleForPipes);
  for (uint64_t divisor = 1; divisor * divisor <= whole; ++divisor) {
    if (whole % divisor == 0) lengths.insert(lengths.end(), {divisor, whole / divisor});
  }
  std::erase_if(lengths, [&](uint64_t length) {
    return length == given || length < given / kReach || length > given * kReach;
  });
  std::ranges::sort(lengths);
  return lengths;
}

}  // namespace

LayoutVerdict check_raw_layout(ByteSource& bytes, const Format& given) {
  if (std::min(given.width, given.height) < kLeastSide) return {};
  const BytePairs pairs = spot_check(bytes, given);
  // Samples above the maximum are left to the reader, which refuses them and names the likely format.
  if (given.depth > 8 && pairs.bits >> given.depth != 0) return {};
  if (LayoutVerdict verdict = check_depth(pairs, given); !verdict.evidence.empty()) return verdict;

  const RawSamples video(bytes, given.sample_bytes(), pipe_bytes(given));
  const std::vector<uint64_t> lengths = other_frame_lengths(
      frame_samples(given), bytes.remaining() ? std::optional(video.size()) : std::nullopt);
  LayoutVerdict first_contradiction;
  for (const uint64_t first : places_in(video, frame_samples(given))) {
    LayoutVerdict verdict = RawPlace(video, first, given).judge(lengths);
    if (verdict.confirmed) return verdict;
    if (first_contradiction.evidence.empty()) first_contradiction = std::move(verdict);
  }
  return first_contradiction;
}

}  // namespace lockstep::video
