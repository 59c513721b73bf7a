// Each metric's heat map agrees with its score, and shows a fault where it is.
#include <gmock/gmock.h>

#include <cmath>

#include "engine/steps.h"
#include "support/scoring.h"

namespace lockstep::test {
namespace {

constexpr Format kFormat{256, 224, 8, Chroma::k420};
constexpr CellCount kCells{16, 14};

int texture(int x, int y) {
  const int grain = static_cast<int>((x * 2654435761U ^ y * 40503U) * 2246822519U >> 27);
  return 112 + grain +
         static_cast<int>(40 * std::sin(x / 2.3) * std::sin(y / 3.1) + 30 * std::sin((x + 2 * y) / 9.0));
}

// `is_blurred(x, y)` says where the texture loses its contrast.
Picture textured(const std::function<bool(int x, int y)>& is_blurred) {
  return make_picture(kFormat, [&](int x, int y, int plane) {
    if (plane > 0) return 128;
    if (!is_blurred(x, y)) return texture(x, y);
    int sum = 0;
    for (int i = 0; i < 49; ++i) sum += texture(x + i % 7 - 3, y + i / 7 - 3);
    return sum / 49;
  });
}

Picture sharp() {
  return textured([](int /*x*/, int /*y*/) { return false; });
}

Picture blurred() {
  return textured([](int /*x*/, int /*y*/) { return true; });
}

// The left half has steps of one code, and the right half is textured.
Picture banded() {
  return make_picture(kFormat, [](int x, int y, int plane) {
    return plane > 0 ? 128 : x < kFormat.width / 2 ? 40 + y / 6 : texture(x, y);
  });
}

Grid<float> draw(std::string_view metric, const OptionMap& options, const Picture& reference,
                 const Picture& distorted, CellCount cells) {
  Features features;
  features.add(metric, options);
  const Plan plan(features, kFormat);
  return plan.steps().maps.at(0).draw({reference, distorted, cells, plan.steps().target});
}

double whole_frame(std::string_view metric, const OptionMap& options, const Picture& reference,
                   const Picture& distorted) {
  return draw(metric, options, reference, distorted, {.columns = 1, .rows = 1})(0, 0);
}

double score(std::string_view metric, const OptionMap& options, std::string_view column,
             const Picture& reference, const Picture& distorted) {
  return values_of(score_pictures(metric, options, {reference}, {distorted}), column).at(0);
}

TEST(HeatMaps, OfASingleCellAreTheScore) {
  const Picture reference = sharp();
  const Picture distorted = blurred();
  double kept = 0;
  for (const char* scale : {"integer_vif_scale1", "integer_vif_scale2", "integer_vif_scale3"})
    kept += score("vif", {}, scale, reference, distorted) / 3;
  EXPECT_NEAR(whole_frame("vif", {}, reference, distorted), 1 - kept, 1e-6);
  EXPECT_NEAR(whole_frame("butteraugli", {}, reference, distorted),
              score("butteraugli", {}, "butteraugli_max", reference, distorted), 1e-5);
  EXPECT_NEAR(whole_frame("ssimulacra2", {}, reference, distorted),
              100 - score("ssimulacra2", {}, "ssimulacra2", reference, distorted), 1e-2);

  const double banding = score("cambi", {{"topk", "1"}}, "cambi_topk_1", reference, banded());
  EXPECT_GT(banding, 1);
  EXPECT_NEAR(whole_frame("cambi", {}, reference, banded()), banding, 1e-3);

  // The score leaves out the borders, which the map shows. This texture is much the same there.
  const double lost =
      1 - score("adm", {{"adm_skip_scale0", "true"}}, "integer_adm2_ssz", reference, distorted);
  EXPECT_GT(lost, 0.2);
  EXPECT_NEAR(whole_frame("adm", {}, reference, distorted), lost, 0.02);
}

TEST(HeatMaps, ShowABlurOnlyWhereItIs) {
  const Picture distorted = textured([](int x, int y) { return x >= 160 && y < 80; });
  for (const char* metric : {"adm", "vif", "butteraugli", "ssimulacra2"}) {
    const Grid<float> map = draw(metric, {}, sharp(), distorted, kCells);
    const float inside = map(13, 2);
    for (const auto& [x, y] : {std::pair(2, 2), {2, 11}, {13, 11}})
      EXPECT_GT(inside, 5 * map(x, y)) << metric;
    EXPECT_LT(std::ranges::max(draw(metric, {}, sharp(), sharp(), kCells).all()), inside / 100) << metric;
  }
}

TEST(HeatMaps, ShowBandingOnlyWhereItIs) {
  const Grid<float> map = draw("cambi", {}, sharp(), banded(), kCells);
  EXPECT_GT(map(3, 7), 5);
  EXPECT_EQ(map(13, 7), 0);
}

TEST(HeatMaps, FollowTheOptionsOfTheirRequest) {
  const OptionMap bright{{"intensity_target", "203"}};
  EXPECT_NEAR(whole_frame("butteraugli", bright, sharp(), blurred()),
              score("butteraugli", bright, "butteraugli_max", sharp(), blurred()), 1e-5);
  EXPECT_NE(whole_frame("butteraugli", bright, sharp(), blurred()),
            whole_frame("butteraugli", {}, sharp(), blurred()));
}

}  // namespace
}  // namespace lockstep::test
