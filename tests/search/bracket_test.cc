// Tests the choice of settings for one clip, on synthetic curves.
#include "app/search/bracket.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

namespace lockstep::search {
namespace {

using Curve = std::function<double(double level)>;
using Side = report::Threshold::Side;

constexpr Levels kLevels{.best = 1, .worst = 51, .usual = 26};

struct Found {
  double level = 0;
  bool met = false;
  int probes = 0;
};

Found search(const std::vector<Target>& targets, const std::vector<Curve>& curves) {
  Bracket bracket(kLevels, targets);
  int probes = 0;
  for (std::vector<double> next = bracket.next(); !next.empty() && probes <= 51; next = bracket.next()) {
    for (const double level : next) {
      std::vector<double> values;
      values.reserve(curves.size());
      for (const Curve& curve : curves) values.push_back(curve(level));
      bracket.add(level, values);
      ++probes;
    }
  }
  return {bracket.answer(), bracket.meets(bracket.answer()), probes};
}

Target vmaf(double limit) { return {{.score = "vmaf", .limit = limit}, true}; }
double usual_vmaf(double level) { return 100 / (1 + std::exp((level - 44) / 7.5)); }

TEST(Bracket, FindsTheCheapestLevelThatMeetsTheTarget) {
  for (int target = 30; target <= 99; ++target) {
    const Found found = search({vmaf(target)}, {usual_vmaf});
    EXPECT_GE(usual_vmaf(found.level), target);
    EXPECT_LT(usual_vmaf(found.level + 1), target);
    EXPECT_LE(found.probes, 6) << target;
  }
}

TEST(Bracket, TheStrictestTargetDecides) {
  const Target butteraugli({.score = "butteraugli_3norm", .limit = 1.5, .fails = Side::kAbove}, false);
  const Curve distance = [](double level) { return std::exp2((level - 10) / 9); };
  EXPECT_EQ(search({vmaf(90), butteraugli}, {usual_vmaf, distance}).level, 15);
  EXPECT_EQ(search({vmaf(99), butteraugli}, {usual_vmaf, distance}).level, 9);
}

TEST(Bracket, GivesAnEndOfTheRangeIfTheTargetLiesBeyondIt) {
  const Found too_high = search({vmaf(98)}, {[](double level) { return 97.4 - level / 100; }});
  EXPECT_EQ(std::pair(too_high.level, too_high.met), std::pair(1.0, false));
  EXPECT_LE(too_high.probes, 3);
  EXPECT_EQ(search({vmaf(5)}, {usual_vmaf}).level, 51);
  EXPECT_FALSE(search({vmaf(93)}, {[](double /*level*/) { return NAN; }}).met);
}

TEST(Bracket, DoesNotCreepAlongACliff) {
  const Found found =
      search({vmaf(93)}, {[](double level) { return level <= 40 ? 93.5 - level / 1000 : 20; }});
  EXPECT_EQ(found.level, 40);
  EXPECT_LE(found.probes, 14);
}

TEST(Bracket, LooksBeyondANearMiss) {
  const Curve jittering = [](double level) {
    return level == 27 ? 92.97 : 93.05 + (28 - level) * (level > 28 ? 1 : 0.01);
  };
  EXPECT_EQ(search({vmaf(93)}, {jittering}).level, 28);
}

}  // namespace
}  // namespace lockstep::search
