#include <array>
#include <cmath>
#include <limits>
#include <random>

#include "lockstep/report.h"
#include "model/support.h"

namespace lockstep {
namespace {

using testing::HasSubstr;

Column column_of(std::initializer_list<double> values) {
  Column column("x", "x");
  uint32_t frame = 0;
  for (const double value : values) column.set(frame++, value);
  return column;
}

TEST(Pool, GivesTheFourStatistics) {
  const Statistics result = pool(column_of({3, 1, 7, 100}), {0, 2});
  EXPECT_EQ(result.min, 1);
  EXPECT_EQ(result.max, 7);
  EXPECT_EQ(result.mean, 11.0 / 3);
  EXPECT_EQ(result.harmonic_mean, 3 / 0.875 - 1);
}

TEST(Pool, StartsAtTheFirstKeptFrame) {
  const Statistics result = pool(column_of({1, 2, 3, 4, 5}), {1, 4, 2});
  EXPECT_EQ(result.min, 3);
  EXPECT_EQ(result.mean, 4);
  EXPECT_EQ(pool(column_of({1, 2}), {0, 1, 0}).mean, 1.5);
}

TEST(Pool, EndsAtTheLastPossibleFrame) {
  constexpr uint32_t kLast = std::numeric_limits<uint32_t>::max();
  Column column("x", "x");
  column.set(kLast, 5);
  EXPECT_EQ(pool(column, {kLast, kLast}).mean, 5);
}

TEST(Pool, RefusesHolesAndEmptyRanges) {
  const auto error = [](FrameRange range) { return error_of([&] { pool(column_of({1, 2, 3}), range); }); };
  EXPECT_THAT(error({0, 3}), HasSubstr("x has no score for frame 3"));
  EXPECT_THAT(error({2, 1}), HasSubstr("backwards"));
  EXPECT_THAT(error({1, 2, 3}), HasSubstr("keeps none"));
}

TEST(Precision, ShowsSixteenPlacesWhereSixWouldShowOnlyZeros) {
  const Precision precision;
  EXPECT_EQ(precision.format(0), "0.000000");
  EXPECT_EQ(precision.format(0.000001), "0.000001");
  EXPECT_EQ(precision.format(5.000002), "5.000002");
  EXPECT_EQ(precision.format(0.00000099), "0.0000009900000000");
  EXPECT_EQ(precision.format(-1.0000001), "-1.0000001000000001");
  EXPECT_EQ(precision.format(2147483648.0000005), "2147483648.000000");
  EXPECT_EQ(precision.format(-INFINITY), "-inf");
  EXPECT_EQ(precision.format(NAN), "nan");
  EXPECT_EQ(precision.format(-NAN), "-nan");
}

TEST(Precision, ParsesTheCommandsValues) {
  EXPECT_EQ(Precision::parse("3").format(83.856), "83.9");
  EXPECT_EQ(Precision::parse("max").format(0.1), "0.10000000000000001");
  EXPECT_EQ(Precision::parse("full").format(100), "100");
  EXPECT_EQ(Precision::parse("legacy").format(1.0000001), "1.000000");
  for (const char* text : {"", "0", "18", "-1", "6.5", "MAX"}) {
    EXPECT_THAT(error_of([&] { Precision::parse(text); }), HasSubstr("1 to 17")) << text;
  }
}

TEST(Precision, AgreesWithPrintf) {
  std::mt19937 random(1);
  for (const char* conversion : {"%f", "%.0f", "%.99lf", "%e", "%.3e", "%g", "%.0g", "%.17g"}) {
    const Precision precision = Precision::from_printf(conversion);
    for (int i = 0; i < 500; ++i) {
      const double value = i == 0 ? -std::numeric_limits<double>::max()
                                  : std::ldexp(random(), static_cast<int>(random() % 90) - 60);
      std::array<char, 512> expected{};
      std::snprintf(expected.data(), expected.size(), conversion, value);
      ASSERT_EQ(precision.format(value), expected.data()) << conversion;
    }
  }
  for (const char* text : {"", "%", "%s", "%n", "%d", "%f%f", "x%f", "%f ", "%.*f", "%.100f", "%Lf"}) {
    EXPECT_THAT(error_of([&] { Precision::from_printf(text); }), HasSubstr("score format")) << text;
  }
}

}  // namespace
}  // namespace lockstep
