#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "support/scoring.h"

namespace lockstep::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pair;

TEST(Psnr, KnownError) {
  const Format format{18, 10, 10};
  const Picture distorted = make_picture(format, [](int, int, int plane) { return 500 + 10 * (plane + 1); });
  const ScoreTable table =
      score_pictures("psnr", {{"enable_mse", "true"}}, {flat_picture(format, 500)}, {distorted});
  EXPECT_THAT(log_names(table), ElementsAre("psnr_y", "mse_y", "psnr_cb", "mse_cb", "psnr_cr", "mse_cr"));
  EXPECT_THAT(values_of(table, "mse_cr"), ElementsAre(900));
  EXPECT_THAT(values_of(table, "psnr_y"), ElementsAre(DoubleNear(20 * std::log10(102.3), 1e-12)));
}

TEST(Psnr, IdenticalFramesGiveTheCeiling) {
  const std::vector frames{flat_picture({352, 288}, 9)};
  EXPECT_THAT(values_of(score_pictures("psnr", {}, frames, frames), "psnr_y"), ElementsAre(60));
  const ScoreTable table = score_pictures("psnr", {{"min_sse", "0.5"}}, frames, frames);
  EXPECT_THAT(values_of(table, "psnr_y"), ElementsAre(102));
  EXPECT_THAT(values_of(table, "psnr_cb"), ElementsAre(96));
}

TEST(Psnr, ApsnrPoolsTheErrorsAndNotTheDecibels) {
  const Format format{8, 8, 8, Chroma::k400};
  const Picture black = flat_picture(format, 0);
  const ScoreTable table =
      score_pictures("psnr", {{"enable_apsnr", "true"}}, {black, black}, {black, flat_picture(format, 255)});
  constexpr double kUnmeasured = -std::numeric_limits<double>::infinity();
  EXPECT_THAT(table.aggregates(), ElementsAre(Pair("apsnr_y", DoubleNear(10 * std::log10(2), 1e-12)),
                                              Pair("apsnr_cb", kUnmeasured), Pair("apsnr_cr", kUnmeasured)));
}

}  // namespace
}  // namespace lockstep::test
