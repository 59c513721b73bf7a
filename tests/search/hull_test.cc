// Tests the convex hull of a grid, and the choice of rungs on it.
#include "app/search/hull.h"

#include <gmock/gmock.h>

#include <cmath>

#include "app/search/bjontegaard.h"
#include "app/search/rungs.h"

namespace lockstep::search {
namespace {

using testing::ElementsAre;
using testing::Field;

Target top_at(double limit) { return {{.score = "vmaf", .limit = limit}, true}; }

// Smaller sizes take fewer bits, and lose a share of the score by scaling alone.
GridPoint encoded(size_t size, double level) {
  const auto shrink = static_cast<double>(size);
  return {size, level, 4e6 * std::exp2(-(level - 18) / 5.5 - 0.8 * shrink),
          (100 - 2.5 * shrink * shrink) / (1 + std::exp((level - 44 + 2.5 * shrink) / 6))};
}

std::vector<RatePoint> curve_of(const std::vector<GridPoint>& points) {
  std::vector<RatePoint> curve;
  for (const GridPoint& point : convex_hull(points, top_at(95)))
    curve.push_back({point.bitrate, point.score});
  return curve;
}

auto costs(double bitrate) { return Field(&GridPoint::bitrate, bitrate); }

TEST(Hull, HasOnlyPointsThatNoMixtureBeats) {
  const std::vector<GridPoint> points{
      {0, 0, 300, 90}, {0, 0, 100, 50}, {0, 0, 200, 69}, {0, 0, 400, 89}, {0, 0, 500, 95}};
  EXPECT_THAT(convex_hull(points, top_at(95)), ElementsAre(costs(100), costs(300), costs(500)));
  const Target lower({.score = "butteraugli_max", .limit = 1, .fails = report::Threshold::Side::kAbove},
                     false);
  EXPECT_THAT(convex_hull({{0, 0, 100, 5}, {0, 0, 200, 4.5}, {0, 0, 300, 2}}, lower),
              ElementsAre(costs(100), costs(300)));
}

TEST(Hull, IsFoundWithHalfTheGrid) {
  const std::vector<double> levels{18, 21, 24, 27, 30, 33, 36, 39, 42};
  const Target target = top_at(95);
  HullSearch search(5, levels, target);
  for (std::vector<GridPoint> next = search.next(); !next.empty(); next = search.next()) {
    for (const GridPoint& point : next) search.add(encoded(point.size, point.level));
  }
  std::vector<GridPoint> grid;
  for (size_t size = 0; size < 5; ++size) {
    for (const double level : levels) grid.push_back(encoded(size, level));
  }
  EXPECT_LE(2 * search.measured().size(), grid.size());
  EXPECT_NEAR(bd_rate(curve_of(grid), curve_of(search.measured())).value_or(NAN), 0, 1);
}

TEST(Rungs, AreTheCheapestAtEachStepOrTheBestWithinEachBitrate) {
  const std::vector<GridPoint> points{
      {0, 0, 900, 97}, {0, 0, 700, 95}, {0, 0, 500, 88}, {1, 0, 450, 90}, {1, 0, 200, 80}};
  EXPECT_THAT(rungs_by_quality(points, top_at(95), 6, 8).points,
              ElementsAre(costs(700), costs(450), costs(200)));
  EXPECT_THAT(rungs_by_quality(points, top_at(95), 6, 1).points, ElementsAre(costs(700)));
  EXPECT_FALSE(rungs_by_quality(points, top_at(99), 6, 8).met);
  EXPECT_THAT(rungs_by_bitrate(points, top_at(95), {600, 5000}).points, ElementsAre(costs(900), costs(450)));
  EXPECT_FALSE(rungs_by_bitrate(points, top_at(95), {100}).met);
}

}  // namespace
}  // namespace lockstep::search
