#include "core/options.h"

#include <gmock/gmock.h>

namespace lockstep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

struct Options {
  bool debug;
  bool skip;
  double limit;
  int size;
  std::string method;
};

class OptionsTest : public testing::Test {
 protected:
  OptionValues parse(const OptionMap& given) {
    return {"toy", table_.specs(), given, [&](std::string_view message) { warnings_.emplace_back(message); }};
  }
  Options read(const OptionMap& given) { return table_.read(parse(given)); }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  OptionTable<Options> table_{
      {&Options::skip, {.name = "toy_skip", .alias = "sk", .fallback = false}},
      {&Options::debug, {.name = "debug", .fallback = false, .in_key = false}},
      {&Options::limit, {.name = "toy_gain_limit", .alias = "egl", .fallback = 100.0, .min = 1, .max = 100}},
      {&Options::size, {.name = "toy_size", .fallback = 5, .max = 9}},
      {&Options::method,
       {.name = "toy_method", .alias = "m", .fallback = "near", .choices = {"near", "far"}}}};
  std::vector<std::string> warnings_;
};

TEST_F(OptionsTest, DefaultsLeaveKeysAlone) {
  EXPECT_EQ(parse({{"debug", "true"}, {"egl", "100.0"}}).key_suffix(), "");
  EXPECT_EQ(read({}).limit, 100);
  EXPECT_EQ(read({}).method, "near");
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(OptionsTest, SuffixIsInTheOrderOfTheLongNames) {
  EXPECT_EQ(parse({{"sk", "1"}, {"toy_size", "3"}, {"m", "far"}, {"egl", "1.50"}}).key_suffix(),
            "_egl_1.5_m_far_toy_size_3_sk");
}

TEST_F(OptionsTest, TheLongNameBeatsItsAlias) {
  EXPECT_EQ(read({{"egl", "2"}, {"toy_gain_limit", "3"}}).limit, 3);
}

TEST_F(OptionsTest, NumbersKeepSixDigits) {
  EXPECT_EQ(read({{"egl", "1.23456789"}}).limit, 1.23457);
  EXPECT_EQ(read({{"egl", "+1.7"}}).limit, 1.7);
  EXPECT_EQ(read({{"egl", "2e1"}}).limit, 20);
}

TEST_F(OptionsTest, AFractionOfAWholeNumberIsDroppedWithAWarning) {
  EXPECT_EQ(read({{"toy_size", "2.9"}}).size, 2);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("whole number, not 2.9")));
}

TEST_F(OptionsTest, BadValuesNameTheOptionAndItsRange) {
  for (const char* value : {"0.5", "101", "nan", "inf", "1e999", "", "1,5", "2x"}) {
    EXPECT_THAT(
        [&] {
          parse({{"egl", value}});
        },
        ThrowsMessage<Error>(HasSubstr("toy_gain_limit must be 1 to 100")))
        << value;
  }
  EXPECT_THAT([&] { parse({{"sk", "maybe"}}); }, ThrowsMessage<Error>(HasSubstr("true or false")));
  EXPECT_THAT([&] { parse({{"m", "mid"}}); }, ThrowsMessage<Error>(HasSubstr("one of near, far")));
}

TEST_F(OptionsTest, UnknownOptionsGetTheNearestName) {
  parse({{"gain_limit", "1"}, {"toy_sise", "1"}});
  EXPECT_THAT(warnings(),
              ElementsAre(HasSubstr("the nearest is toy_gain_limit"), HasSubstr("the nearest is toy_size")));
}

}  // namespace
}  // namespace lockstep
