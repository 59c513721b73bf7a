// ciede against the textbook's formulas in doubles.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "support/scoring.h"

namespace lockstep::test {
namespace {

using testing::HasSubstr;
using Colour = std::array<double, 3>;

double score(std::string_view metric, const Picture& reference, const Picture& distorted,
             const OptionMap& options = {}) {
  const ScoreTable table = score_pictures(metric, options, {reference}, {distorted});
  return values_of(table, log_names(table).at(0)).at(0);
}

int pattern_at(int x, int y, int plane, int noise) {
  return 40 + (x * x / 7 + y * (3 + plane) + x * y / 11) % 170 + (x * 5 + y * y) % noise;
}

Picture pattern(const Format& format, int noise) {
  return make_picture(
      format, [&](int x, int y, int plane) { return pattern_at(x, y, plane, noise) << (format.depth - 8); });
}

Colour textbook_lab(const Colour& samples) {
  const double y = (samples[0] - 16) / 219;
  const double u = (samples[1] - 128) / 224;
  const double v = (samples[2] - 128) / 224;
  const auto linear = [](double c) {
    return c > 10.0 / 255 ? std::pow((c + 0.055) / 1.055, 2.4) : c / 12.92;
  };
  const auto curve = [](double t) { return t > 216.0 / 24389 ? std::cbrt(t) : (t * 24389 / 27 + 16) / 116; };
  const double r = linear(y + 1.28033 * v);
  const double g = linear(y - 0.21482 * u - 0.38059 * v);
  const double b = linear(y + 2.12798 * u);
  const double fx = curve((0.41245643909 * r + 0.35757607764 * g + 0.18043748327 * b) / 0.95047);
  const double fy = curve(0.21267285141 * r + 0.71515215529 * g + 0.07217499331 * b);
  const double fz = curve((0.01933389558 * r + 0.11919202588 * g + 0.95030407854 * b) / 1.08883);
  return {116 * fy - 16, 500 * (fx - fy), 200 * (fy - fz)};
}

double textbook_difference(const Colour& first, const Colour& second) {
  constexpr double kDegree = std::numbers::pi / 180;
  const auto vivid = [](double c) { return std::sqrt(std::pow(c, 7) / (std::pow(c, 7) + std::pow(25, 7))); };
  const double g = 1.5 - 0.5 * vivid((std::hypot(first[1], first[2]) + std::hypot(second[1], second[2])) / 2);
  const double c1 = std::hypot(g * first[1], first[2]);
  const double c2 = std::hypot(g * second[1], second[2]);
  const double h1 = std::fmod(std::atan2(first[2], g * first[1]) / kDegree + 360, 360);
  const double h2 = std::fmod(std::atan2(second[2], g * second[1]) / kDegree + 360, 360);
  const double h = (h1 + h2) / 2 + (std::abs(h2 - h1) > 180 ? 180 : 0);
  const double c = (c1 + c2) / 2;
  const double q = std::pow((first[0] + second[0]) / 2 - 50, 2);
  const double t = 1 - 0.17 * std::cos((h - 30) * kDegree) + 0.24 * std::cos(2 * h * kDegree) +
                   0.32 * std::cos((3 * h + 6) * kDegree) - 0.2 * std::cos((4 * h - 63) * kDegree);
  const double r = -2 * vivid(c) * std::sin(60 * kDegree * std::exp(-std::pow((h - 275) / 25, 2)));
  const double dl = (second[0] - first[0]) / (0.65 * (1 + 0.015 * q / std::sqrt(20 + q)));
  const double dc = (c2 - c1) / (1 + 0.045 * c);
  const double dh = 2 * std::sqrt(c1 * c2) * std::sin(std::remainder(h2 - h1, 360) / 2 * kDegree) /
                    (4 * (1 + 0.015 * c * t));
  return std::sqrt(dl * dl + dc * dc + dh * dh + r * dc * dh);
}

// A whole picture's mean would hide an error in a few hues, so each pair of colours is scored alone.
TEST(Ciede, EachPairOfColoursFollowsTheTextbook) {
  const auto pixel = [](const Colour& colour) {
    return make_picture({1, 1, 8, Chroma::k444}, [&](int, int, int plane) { return int(colour.at(plane)); });
  };
  uint32_t bits = 1;
  const auto draw = [&] { return (bits = bits * 1664525 + 1013904223) >> 24; };
  for (int i = 0; i < 2000; ++i) {
    Colour first{};
    Colour second{};
    for (int plane = 0; plane < 3; ++plane) {
      first.at(plane) = plane > 0 && i % 7 == 0 ? 128 : draw();
      second.at(plane) = i % 2 == 0 ? draw() : std::clamp(first.at(plane) + draw() % 9 - 4, 0.0, 255.0);
    }
    if (first == second) continue;
    const double expected =
        45 - 20 * std::log10(textbook_difference(textbook_lab(first), textbook_lab(second)));
    ASSERT_NEAR(score("ciede", pixel(first), pixel(second)), expected, 1e-3)
        << testing::PrintToString(first) << testing::PrintToString(second);
  }
}

TEST(Colour, ChromaIsRepeatedAndAnOddSizeTakesTheLast) {
  for (const Format& format : {Format{38, 20, 10, Chroma::k422}, Format{37, 21, 8, Chroma::k420}}) {
    const auto enlarged = [&](int noise) {
      return make_picture({format.width, format.height, format.depth, Chroma::k444}, [&](int x, int y,
                                                                                         int plane) {
        return pattern_at(std::min(x >> format.shift_x(plane), format.plane_width(plane) - 1),
                          std::min(y >> format.shift_y(plane), format.plane_height(plane) - 1), plane, noise)
               << (format.depth - 8);
      });
    };
    EXPECT_EQ(score("ciede", pattern(format, 1), pattern(format, 9)),
              score("ciede", enlarged(1), enlarged(9)));
  }
}

TEST(Colour, EqualFramesGiveTheBestScore) {
  const Picture picture = pattern({70, 40, 10}, 5);
  EXPECT_EQ(score("ciede", picture, picture), INFINITY);
}

TEST(Colour, UnfitFramesAreRefusedByName) {
  const auto expect_refusal = [](const char* metric, const Format& format, const char* message) {
    EXPECT_THAT([&] { score(metric, pattern(format, 1), pattern(format, 1)); },
                testing::ThrowsMessage<Error>(HasSubstr(message)));
  };
  expect_refusal("ciede", {16, 16, 8, Chroma::k400}, "ciede: needs chroma");
  expect_refusal("ciede", {1, 16}, "ciede: needs chroma planes of at least 1x1");
}

}  // namespace
}  // namespace lockstep::test
