#include <gmock/gmock.h>

#include "engine/devices.h"
#include "engine/steps.h"
#include "lockstep/self_check.h"
#include "model/support.h"
#include "support/devices.h"
#include "support/faulty_device.h"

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
  Features features([&](const Diagnostic& diagnostic) { warnings.push_back(diagnostic.code); });
  features.add("psnr");
  features.add("psnr");
  features.add("psnr", {{"enable_mse", "true"}});
  EXPECT_EQ(features.requests().size(), 1U);
  EXPECT_THAT(warnings, ElementsAre("conflicting_requests"));
}

TEST(Features, AModelThatGetsAnEarlierRequestsOptionIsWarnedOf) {
  std::vector<std::string> warnings;
  Features features([&](const Diagnostic& diagnostic) { warnings.push_back(diagnostic.code); });
  features.add("adm", {{"adm_skip_aim", "true"}, {"debug", "true"}});
  features.add_output("VMAF_integer_feature_adm3_score", {});
  EXPECT_THAT(warnings, ElementsAre("conflicting_requests"));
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

TEST(Devices, AnAbsentBackEndSaysWhatToInstall) {
  int absent = 0;
  for (const std::string_view backend : backend_names()) {
    if (is_built(backend)) continue;
    ++absent;
    EXPECT_THAT([&] { open_device(backend); },
                ThrowsMessage<Error>(HasSubstr("no " + std::string(backend) + " back end; install ")));
  }
  EXPECT_GT(absent, 0) << "no system builds both Metal and SYCL";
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

class SelfCheck : public DeviceTest {
 protected:
  DeviceHandle check(const DeviceHandle& candidate, const std::vector<std::string>& metrics,
                     const Format& format = {1920, 1080}) {
    Features features;
    for (const std::string& metric : metrics) features.add(metric);
    warnings_.clear();
    return self_check(candidate, features, format,
                      [&](std::string_view text) { warnings_.emplace_back(text); });
  }
  DeviceHandle faulty(void (*tamper)(gpu::Submission&)) {
    return std::make_shared<FaultyDevice>(device(), Faults{.tamper = tamper});
  }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  std::vector<std::string> warnings_;
};
LOCKSTEP_TEST_ON_DEVICES(SelfCheck);

TEST_P(SelfCheck, TrustsASoundDevice) {
  const DeviceHandle sound = faulty([](gpu::Submission& /*submission*/) {});
  for (const Format& format : {Format{1920, 1080}, Format{40, 36, 10, Chroma::k444}}) {
    EXPECT_EQ(check(sound, {"psnr", "motion", "float_motion"}, format), sound);
    EXPECT_THAT(warnings(), testing::IsEmpty());
  }
}

TEST_P(SelfCheck, GrowsItsFrameForAMetricAndWritesNoFile) {
  if (find_metric("cambi") == nullptr) GTEST_SKIP() << "this build has no cambi";
  const ScratchFolder folder;
  Features features;
  features.add("cambi", {{"heatmaps_path", folder.path()}});
  EXPECT_EQ(self_check(device(), features, {1920, 1080}, ignore_warning), device());
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  const DeviceHandle idle = faulty([](gpu::Submission& submission) { submission.dispatches.clear(); });
  EXPECT_EQ(check(idle, {"cambi"}), nullptr);
}

TEST_P(SelfCheck, RejectsADeviceThatScoresWrongly) {
  const DeviceHandle wrong = faulty([](gpu::Submission& submission) {
    gpu::Groups& groups = submission.dispatches.front().groups;
    if (groups == gpu::Groups()) {
      submission.dispatches.erase(submission.dispatches.begin());
    } else {
      --(groups.y > 1 ? groups.y : groups.x);
    }
  });
  for (const std::string metric : {"psnr", "motion", "float_motion"}) {
    EXPECT_EQ(check(wrong, {metric}), nullptr) << metric;
    EXPECT_THAT(warnings(), ElementsAre(testing::AllOf(HasSubstr(device_info(*device()).name),
                                                       HasSubstr("but the CPU's is"))));
  }
}

TEST_P(SelfCheck, RejectsADeviceThatFails) {
  const DeviceHandle lost =
      faulty([](gpu::Submission& /*submission*/) { throw Error(std::errc::io_error, "the device is lost"); });
  EXPECT_EQ(check(lost, {"psnr"}), nullptr);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("so the CPU is used: the device is lost")));
}

}  // namespace
}  // namespace lockstep::test
