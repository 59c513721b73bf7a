#include "app/python/misreading.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace lockstep::python {
namespace {

constexpr double kNeutral = 128;
constexpr int kPointsEachWay = 48;

// Returns a sample scaled to 8-bit levels.
double level_at(const Picture& picture, int plane, int x, int y) {
  const int depth = picture.format().depth;
  if (depth == 8) return picture.plane(plane).row<uint8_t>(y)[x];
  return static_cast<double>(picture.plane(plane).row<uint16_t>(y)[x]) / (1 << (depth - 8));
}

// Returns the mean of a value over a grid of points. The grid's step is odd, so that it meets both the Cb and
// the Cr columns of NV12.
template <class Value>
double mean_over(int width, int top, int bottom, Value value) {
  double sum = 0;
  int count = 0;
  for (int y = top; y < bottom; y += (bottom - top) / kPointsEachWay | 1) {
    for (int x = 0; x < width; x += width / kPointsEachWay | 1, ++count) sum += value(x, y);
  }
  return sum / std::max(count, 1);
}

// True if a BT.709 sample lies further outside the RGB cube than compression or a wrong matrix or range could
// explain.
bool is_far_out_of_gamut(double y, double u, double v) {
  constexpr double kMargin = 30;
  const std::array rgb{y + 1.575 * (v - kNeutral), y - 0.187 * (u - kNeutral) - 0.468 * (v - kNeutral),
                       y + 1.856 * (u - kNeutral)};
  return std::ranges::min(rgb) < -kMargin || std::ranges::max(rgb) > 255 + kMargin;
}

}  // namespace

// Each plane of RGB has all of a picture's detail, whereas chroma has little. Graphics in strong colours have
// detailed chroma too, but they stay in gamut as YUV, and their planes have very different levels.
bool has_rgb_planes(const Picture& picture) {
  constexpr int kReach = 2;
  constexpr double kLeastCorrelation = 0.6;
  constexpr double kLeastEnergyRatio = 0.15;
  constexpr double kLeastOutOfGamut = 0.05;
  constexpr double kNearLevels = 40;
  const Format& format = picture.format();
  const auto mean = [&](auto value) {
    return mean_over(format.width - kReach, 0, format.height - kReach, value);
  };
  const auto covariance = [&](int one, int other) {
    return mean([&](int x, int y) {
      const auto change = [&](int plane, int right, int down) {
        return level_at(picture, plane, x + right, y + down) - level_at(picture, plane, x, y);
      };
      return change(one, kReach, 0) * change(other, kReach, 0) +
             change(one, 0, kReach) * change(other, 0, kReach);
    });
  };
  // Green lies between the others in RGB and BGR alike, and has most in common with each.
  const double middle = covariance(1, 1);
  for (const int plane : {0, 2}) {
    const double own = covariance(plane, plane);
    if (std::min(own, middle) <= kLeastEnergyRatio * std::max(own, middle) ||
        covariance(plane, 1) < kLeastCorrelation * std::sqrt(own * middle))
      return false;
  }
  const auto levels = [&](int x, int y) {
    return std::array{level_at(picture, 0, x, y), level_at(picture, 1, x, y), level_at(picture, 2, x, y)};
  };
  const double out_of_gamut =
      mean([&](int x, int y) { return std::apply(is_far_out_of_gamut, levels(x, y)); });
  const double spread =
      mean([&](int x, int y) { return std::ranges::max(levels(x, y)) - std::ranges::min(levels(x, y)); });
  return out_of_gamut > kLeastOutOfGamut || spread < kNearLevels;
}

// Stacked chroma begins with a sharp seam. In I420 each row holds two neighbouring rows of a plane, so its
// halves are similar. In NV12 a sample is more like the next but one than like the next.
std::optional<std::string_view> stacked_packing(const Picture& picture) {
  constexpr int kLeastSide = 16;
  constexpr double kNearlyGrey = 2;
  constexpr double kFarthestFromNeutral = 64;
  constexpr double kClearlyLess = 0.6;
  const int width = picture.format().width;
  const int rows = picture.format().height;
  if (rows % 3 != 0 || width % 2 != 0 || std::min(width, rows) < kLeastSide) return std::nullopt;
  const int height = rows / 3 * 2;
  const auto difference = [&](int top, int bottom, int right, int down) {
    return mean_over(width - right, top, bottom, [&](int x, int y) {
      return std::abs(level_at(picture, 0, x + right, y + down) - level_at(picture, 0, x, y));
    });
  };
  const double seam = difference(height - 1, height, 0, 1);
  const double from_neutral = mean_over(
      width, height, rows, [&](int x, int y) { return std::abs(level_at(picture, 0, x, y) - kNeutral); });
  if (kClearlyLess * seam <= difference(height, height + 2, 0, 1) + 1 || from_neutral > kFarthestFromNeutral)
    return std::nullopt;

  const double to_next = difference(height, rows, 1, 0);
  if (to_next > 1 && difference(height, rows, 2, 0) < kClearlyLess * to_next) return "NV12";
  // The halves of a stereoscopic picture are similar too, but in the upper rows as well.
  const double to_other_half = difference(height, rows, width / 2, 0);
  const double elsewhere =
      std::min(difference(height, rows, width / 4, 0), difference(0, height, width / 2, 0));
  if (to_other_half < kClearlyLess * elsewhere || from_neutral < kNearlyGrey) return "I420";
  return std::nullopt;
}

}  // namespace lockstep::python
