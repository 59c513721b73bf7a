#include "video/match/geometry.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace lockstep::video {
namespace {

struct Point {
  float x;
  float y;
};

// The R2 sequence covers a square evenly, and meets no regular pattern of the picture.
Point scattered_point(int number) {
  // These are the sequence's two steps in units of 2^-32. The top 24 bits of a position fit a float exactly.
  constexpr uint32_t kAcross = 3242174889;
  constexpr uint32_t kDown = 2447445414;
  constexpr float kScale = 0x1p-24F;
  const auto count = static_cast<uint32_t>(number + 1);
  return {static_cast<float>(count * kAcross >> 8) * kScale, static_cast<float>(count * kDown >> 8) * kScale};
}

// Interpolates luma bilinearly. `place` is in samples from the window's top left corner.
float interpolate(const Picture& picture, const Window& window, Point place) {
  const float x = std::clamp(place.x, 0.0F, static_cast<float>(window.width - 1));
  const float y = std::clamp(place.y, 0.0F, static_cast<float>(window.height - 1));
  const auto left = static_cast<int>(x);
  const auto top = static_cast<int>(y);
  const float across = x - static_cast<float>(left);
  const float down = y - static_cast<float>(top);
  const auto in_row = [&](int row) {
    const float first = luma_at(picture, window.left + left, window.top + row);
    return across > 0 ? first + across * (luma_at(picture, window.left + left + 1, window.top + row) - first)
                      : first;
  };
  const float upper = in_row(top);
  return down > 0 ? upper + down * (in_row(top + 1) - upper) : upper;
}

// Maps a sample of the reference's window to its position in the distorted window.
class Mapping {
 public:
  explicit Mapping(const Geometry& geometry) : geometry_(geometry) {
    const Size size = geometry.distorted.size();
    const bool transposed = geometry.orientation.transposed;
    scale_ = {static_cast<float>(transposed ? size.height : size.width) /
                  static_cast<float>(geometry.reference.width),
              static_cast<float>(transposed ? size.width : size.height) /
                  static_cast<float>(geometry.reference.height)};
  }

  // Returns how many reference samples one distorted sample spans.
  int coarseness() const {
    return std::max(static_cast<int>(std::lround(1 / std::min(scale_.x, scale_.y))), 1);
  }

  // True if nothing is scaled, so that each reference sample falls exactly on a distorted one.
  bool keeps_size() const { return scale_.x == 1 && scale_.y == 1; }

  Point operator()(int x, int y) const {
    Point place{(static_cast<float>(x) + 0.5F) * scale_.x - 0.5F,
                (static_cast<float>(y) + 0.5F) * scale_.y - 0.5F};
    const Orientation& orientation = geometry_.orientation;
    if (orientation.transposed) std::swap(place.x, place.y);
    if (orientation.mirrored) place.x = static_cast<float>(geometry_.distorted.width - 1) - place.x;
    if (orientation.upside_down) place.y = static_cast<float>(geometry_.distorted.height - 1) - place.y;
    return place;
  }

 private:
  const Geometry& geometry_;
  Point scale_{};
};

struct Correlation {
  void add(double reference, double distorted) {
    products += reference * distorted;
    reference_energy += reference * reference;
    distorted_energy += distorted * distorted;
  }
  double misfit() const { return 1 - products / std::sqrt((reference_energy + 1) * (distorted_energy + 1)); }

  double products = 0;
  double reference_energy = 0;
  double distorted_energy = 0;
};

// `distorted_at` returns the distorted luma that corresponds to a position in the reference's window.
template <class Level>
Misfit correlate(const Picture& reference, const Window& window, int fine_step, int points,
                 Level distorted_at) {
  constexpr int kCoarseSteps = 50;
  const int coarse_step = std::max(std::max(window.width, window.height) / kCoarseSteps, 2 * fine_step);
  if (std::min(window.width, window.height) <= coarse_step) return {};

  // Each point reads five samples, so more points than this would add little in a small picture.
  constexpr int kSamplesPerPoint = 32;
  constexpr int kLeastPoints = 128;
  points = std::min(points, std::max(window.width * window.height / kSamplesPerPoint, kLeastPoints));

  const auto reference_at = [&](int x, int y) { return luma_at(reference, window.left + x, window.top + y); };
  Correlation fine;
  Correlation coarse;
  for (int i = 0; i < points; ++i) {
    const Point point = scattered_point(i);
    const int x = std::min(static_cast<int>(point.x * static_cast<float>(window.width)), window.width - 1);
    const int y = std::min(static_cast<int>(point.y * static_cast<float>(window.height)), window.height - 1);
    const float ours = reference_at(x, y);
    const float theirs = distorted_at(x, y);
    for (const auto& [correlation, step] : {std::pair(&fine, fine_step), {&coarse, coarse_step}}) {
      const int other_x = x + step < window.width ? x + step : std::max(x - step, 0);
      const int other_y = y + step < window.height ? y + step : std::max(y - step, 0);
      correlation->add(reference_at(other_x, y) - ours, distorted_at(other_x, y) - theirs);
      correlation->add(reference_at(x, other_y) - ours, distorted_at(x, other_y) - theirs);
    }
  }
  return {fine.misfit(), coarse.misfit()};
}

// Counts the black lines from one edge inwards. `level` returns a sample, given its line and its position in
// that line.
template <class Level>
int black_lines(int lines, int length, Level level) {
  constexpr int kPoints = 128;
  // Black is 16 in limited range, and 0 in full range.
  constexpr float kBrightestMean = 20;
  constexpr float kBrightestSample = 56;  // An encoder leaves ringing beside the picture's edge.
  constexpr int kBlur = 6;
  const int points = std::min(length, kPoints);
  const auto mean_and_peak = [&](int line) {
    std::pair<float, float> levels;
    for (int i = 0; i < points; ++i) {
      const float sample = level(line, (2 * i + 1) * length / (2 * points));
      levels = {levels.first + sample / static_cast<float>(points), std::max(levels.second, sample)};
    }
    return levels;
  };
  int black = 0;
  float bar_level = 0;
  for (; black < lines; ++black) {
    const auto [mean, peak] = mean_and_peak(black);
    if (mean > kBrightestMean || peak > kBrightestSample) break;
    if (black == 0) bar_level = mean;
  }
  if (black == 0 || black + kBlur >= lines) return black;

  // A poor encode smears the edge into the bar, so the edge is taken to be where the level has risen halfway.
  const float halfway = (bar_level + mean_and_peak(black + kBlur).first) / 2;
  for (int line = black; line < black + kBlur; ++line) {
    if (mean_and_peak(line).first >= halfway) return line;
  }
  return black;
}

size_t number_of(const Orientation& orientation) {
  return (orientation.transposed ? 4 : 0) + (orientation.upside_down ? 2 : 0) +
         (orientation.mirrored ? 1 : 0);
}

}  // namespace

std::string_view Orientation::describe() const {
  constexpr std::array kNames{"upright",
                              "mirrored from left to right",
                              "flipped upside down",
                              "turned by 180 degrees",
                              "transposed",
                              "turned clockwise by 90 degrees",
                              "turned anticlockwise by 90 degrees",
                              "turned and flipped"};
  return kNames.at(number_of(*this));
}

std::string_view Orientation::undoing_filters() const {
  constexpr std::array kFilters{"null",
                                "hflip",
                                "vflip",
                                "hflip,vflip",
                                "transpose=cclock_flip",
                                "transpose=cclock",
                                "transpose=clock",
                                "transpose=clock_flip"};
  return kFilters.at(number_of(*this));
}

Misfit misfit(const PicturePair& pair, const Geometry& geometry, int points) {
  const Mapping map(geometry);
  const Window& window = geometry.distorted;
  const auto correlate_with = [&](auto distorted_at) {
    return correlate(pair.reference, geometry.reference, map.coarseness(), points, distorted_at);
  };
  if (!map.keeps_size())
    return correlate_with([&](int x, int y) { return interpolate(pair.distorted, window, map(x, y)); });

  // Without scaling, all positions are integers, and reading them directly is several times faster than
  // interpolating.
  const auto whole_place = [&](int x, int y) {
    const Point place = map(x, y);
    return std::pair(window.left + static_cast<int>(place.x), window.top + static_cast<int>(place.y));
  };
  const std::pair first = whole_place(0, 0);
  const auto step_to = [&](std::pair<int, int> place) {
    return std::pair(place.first - first.first, place.second - first.second);
  };
  return correlate_with(
      [&, across = step_to(whole_place(1, 0)), down = step_to(whole_place(0, 1))](int x, int y) {
        return luma_at(pair.distorted, first.first + x * across.first + y * down.first,
                       first.second + x * across.second + y * down.second);
      });
}

double mean_misfit(std::span<const PicturePair> pairs, const Geometry& geometry, int points) {
  double sum = 0;
  for (const PicturePair& pair : pairs) sum += misfit(pair, geometry, points).total();
  return sum / static_cast<double>(pairs.size());
}

bool is_flat(const Picture& picture) {
  constexpr int kPoints = 256;
  constexpr double kLeastVariance = 9;
  const Format& format = picture.format();
  double sum = 0;
  double squares = 0;
  for (int i = 0; i < kPoints; ++i) {
    const Point point = scattered_point(i);
    const double level = interpolate(
        picture, whole(picture),
        {point.x * static_cast<float>(format.width), point.y * static_cast<float>(format.height)});
    sum += level;
    squares += level * level;
  }
  return squares / kPoints - std::pow(sum / kPoints, 2) < kLeastVariance;
}

Window active_area(const Picture& picture) {
  const int width = picture.format().width;
  const int height = picture.format().height;
  const int top = black_lines(height, width, [&](int line, int x) { return luma_at(picture, x, line); });
  if (top == height) return whole(picture);
  const int bottom =
      black_lines(height, width, [&](int line, int x) { return luma_at(picture, x, height - 1 - line); });
  const int rows = height - top - bottom;
  const int left = black_lines(width, rows, [&](int line, int y) { return luma_at(picture, line, top + y); });
  if (left == width) return whole(picture);
  const int right =
      black_lines(width, rows, [&](int line, int y) { return luma_at(picture, width - 1 - line, top + y); });
  return {left, top, width - left - right, rows};
}

}  // namespace lockstep::video
