#include <gmock/gmock.h>

#include "engine/steps.h"
#include "support/devices.h"

namespace lockstep::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Format kFormat{64, 48};

TEST(Plan, NegAndMotionV2AddNoPass) {
  Features features;
  for (const char* metric : {"vif", "adm", "motion"}) features.add(metric);
  const size_t passes = Plan(features, kFormat).steps().measurements.size();
  features.add("vif", {{"egl", "1"}});
  features.add("adm", {{"egl", "1"}});
  features.add("motion_v2", {{"mfw", "2"}});
  EXPECT_EQ(Plan(features, kFormat).steps().measurements.size(), passes);
}

TEST(Plan, ReadsChromaOnlyIfAMetricDoes) {
  Features features;
  features.add("vif");
  EXPECT_EQ(Plan(features, kFormat).planes(), 1);
  features.add("psnr");
  EXPECT_EQ(Plan(features, kFormat).planes(), 3);
}

TEST(Features, TheFirstOfTwoRequestsForTheSameKeysCounts) {
  std::vector<std::string> warnings;
  Features features([&](std::string_view message) { warnings.emplace_back(message); });
  features.add("psnr");
  features.add("psnr");
  features.add("psnr", {{"enable_mse", "true"}});
  EXPECT_EQ(features.requests().size(), 1U);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("enable_mse=true is ignored")));
}

TEST(Features, NamesAreChecked) {
  Features features;
  EXPECT_THAT([&] { features.add("psrn"); }, ThrowsMessage<Error>(HasSubstr("the nearest is psnr")));
  features.add("integer_vif_metal");
  EXPECT_EQ(features.named_backend(), "metal");
  EXPECT_THAT([&] { features.add("vif_cuda"); }, ThrowsMessage<Error>(HasSubstr("both metal and cuda")));
}

TEST(Devices, AMissingOneIsNamed) {
  EXPECT_EQ(open_device("cpu"), nullptr);
  EXPECT_THAT([] { open_device("glide"); }, ThrowsMessage<Error>(HasSubstr("glide")));
  for (const std::string_view backend : backend_names()) {
    EXPECT_THAT([&] { open_device(backend, 9999); }, ThrowsMessage<Error>(HasSubstr(backend)));
  }
}

TEST(Devices, TheAutomaticChoiceSkipsShortJobsAndSoftware) {
  EXPECT_EQ(choose_device({.samples = 1000}, backend_names(), ignore_warning), nullptr);
  const DeviceHandle chosen = choose_device({}, backend_names(), ignore_warning);
  EXPECT_TRUE(!chosen || device_info(*chosen).kind == DeviceKind::kDiscrete);
}

class PlanOnDevice : public DeviceTest {};
LOCKSTEP_TEST_ON_DEVICES(PlanOnDevice);

TEST_P(PlanOnDevice, ASuffixMovesOneMetric) {
  Features features;
  features.add("motion");
  features.add("psnr");
  features.add("psnr_" + GetParam());
  const Plan plan(features, kFormat);
  EXPECT_THAT(plan.placements(), ElementsAre(testing::Field(&Placement::backend, "cpu"),
                                             testing::Field(&Placement::backend, GetParam())));
}

}  // namespace
}  // namespace lockstep::test
