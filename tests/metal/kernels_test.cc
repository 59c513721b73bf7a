// The metrics' kernels on the emulation, and that it shows the faults that it is there to find.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <functional>

#include "app/parity/outcome.h"
#include "app/parity/rgb_gate.h"
#include "app/parity/scaler_gate.h"
#include "app/parity/sweep.h"
#include "core/dialect.h"
#include "gpu/matrix_probe.h"
#include "lockstep/error.h"
#include "metal/emulation/emulated_device.h"
#include "metal/emulation/fibers.h"

namespace lockstep::test {
namespace {

using parity::Clip;
using parity::Content;
using parity::make_clip;

constexpr int kFrames = 3;

struct Trial {
  Trial(const Metric& tried, OptionMap settings, Clip input)
      : metric(&tried),
        options(std::move(settings)),
        clip(std::move(input)),
        expected(parity::score(tried, options, clip, {})) {}

  void expect_on(const DeviceHandle& device) const {
    EXPECT_EQ(parity::compare(*metric, expected, parity::score(*metric, options, clip, {device})).problem, "")
        << metric->name << " with \"" << parity::describe(options) << "\" on " << clip.name << ", "
        << device_info(*device).name;
  }

  const Metric* metric;
  OptionMap options;
  Clip clip;
  // `expected` is the outcome of the plain definition.
  parity::Outcome expected;
};

// Returns a scene at 8 and at 10 bits, and extremes at 16.
std::array<Clip, 3> small_clips(int margin) {
  return {make_clip(Content::kScene, parity::enlarged({41, 37, 8, Chroma::k420}, margin), kFrames),
          make_clip(Content::kScene, parity::enlarged({57, 43, 10, Chroma::k444}, margin), kFrames),
          make_clip(Content::kExtremes, parity::enlarged({35, 33, 16, Chroma::k444}, margin), kFrames)};
}

// Kernels outside the metrics, such as the one that repacks decoded frames, have tests of their own.
std::set<std::string> metric_kernels_not_run(const DeviceHandle& emulation) {
  std::set<std::string> names = kernels_not_run(*emulation);
  std::erase_if(names, [](const std::string& name) { return !name.starts_with("metrics/"); });
  return names;
}

// Adds the settings of the parity sweep that reach a variant which the rehearsal has not yet seen.
void add_discoveries(const Metric& metric, std::span<const Clip> clips, const DeviceHandle& rehearsal,
                     std::vector<Trial>& trials) {
  for (const parity::OptionTrial& option : parity::sweep(metric)) {
    for (const OptionMap& options : option.settings) {
      for (const Clip& clip : clips) {
        const size_t left = kernels_not_run(*rehearsal).size();
        parity::score(metric, options, clip, {rehearsal});
        if (kernels_not_run(*rehearsal).size() < left) trials.emplace_back(metric, options, clip);
      }
    }
  }
}

// Chooses each metric's defaults and mixes of its options, and then any settings that reach a further kernel
// variant.
std::vector<Trial> choose_trials() {
  std::vector<Trial> trials;
  for (const Metric* metric : all_metrics()) {
    const int margin = metric->clip_margin;
    const Format several_groups{std::max(277, margin + 41), std::max(141, margin + 37), 8, Chroma::k420};
    const auto [narrow, wide, extreme] = small_clips(margin);
    trials.emplace_back(*metric, OptionMap(), make_clip(Content::kScene, several_groups, kFrames));
    trials.emplace_back(*metric, OptionMap(), extreme);
    std::vector<OptionMap> mixes = parity::sweep(*metric).back().settings;
    // Large clips are slow, so they get only one mix of options.
    if (margin > 0) mixes.resize(1);
    for (const OptionMap& options : mixes) trials.emplace_back(*metric, options, wide);
  }

  const DeviceHandle rehearsal = open_rehearsal();
  for (const Trial& trial : trials) parity::score(*trial.metric, trial.options, trial.clip, {rehearsal});
  // Some kernel variants serve only large frames.
  for (const int least_margin : {0, 360, 736}) {
    for (const Metric* metric : all_metrics()) {
      if (metric_kernels_not_run(rehearsal).empty()) return trials;
      add_discoveries(*metric, small_clips(std::max(metric->clip_margin, least_margin)), rehearsal, trials);
    }
  }
  return trials;
}

class Emulation : public testing::TestWithParam<int> {
 protected:
  // Returns the plain definition's outcome.
  parity::Outcome expect_cpu_scores(const Metric& metric, const OptionMap& options, const Clip& clip) const {
    const Trial trial(metric, options, clip);
    EXPECT_FALSE(trial.expected.values.empty()) << trial.expected.refusal << trial.expected.failure;
    trial.expect_on(device);
    return trial.expected;
  }

  const DeviceHandle device = open_emulation(GetParam());
};
INSTANTIATE_TEST_SUITE_P(Width, Emulation, testing::Values(4, 8, 16, 32, 64),
                         testing::PrintToStringParamName());

const Metric* metric_named(std::string_view name) {
  const auto found = std::ranges::find(all_metrics(), name, &Metric::name);
  return found != all_metrics().end() ? *found : nullptr;
}

TEST_P(Emulation, EveryKernelEqualsTheCpu) {
  static const std::vector<Trial> trials = choose_trials();
  for (const Trial& trial : trials) {
    EXPECT_EQ(trial.expected.failure, "");
    trial.expect_on(device);
  }
  EXPECT_THAT(metric_kernels_not_run(device), testing::IsEmpty())
      << "no option of the parity sweep reaches these on the clips of choose_trials";
}

TEST(Scaler, ItsKernelEqualsTheCpu) {
  const parity::Unit unit{open_emulation(32)};
  for (const scale::Change& change : parity::other_changes()) {
    const Picture source = parity::noise_to_scale(change.from);
    EXPECT_EQ(parity::largest_difference(parity::scale_on(unit, change, source),
                                         parity::scale_on({}, change, source)),
              0)
        << change.from.describe() << " to " << change.to.describe();
  }
}

TEST(Scaler, ItsKernelForRgbEqualsTheCpu) {
  const parity::Unit unit{open_emulation(32)};
  std::vector<std::string> problems;
  parity::run_rgb_gate({&unit, 1}, [&](const parity::Check& check) { problems.push_back(check.problem); });
  EXPECT_THAT(problems, testing::ElementsAre(""));
}

TEST_P(Emulation, FloatAdmHonoursItsOptions) {
  const Metric* metric = metric_named("float_adm");
  if (metric == nullptr) GTEST_SKIP() << "this build has no float_adm";
  const Clip clip = make_clip(Content::kScene, {97, 67, 8, Chroma::k420}, kFrames);
  const parity::Outcome usual = expect_cpu_scores(*metric, {}, clip);
  for (const auto& [name, value] : {std::pair{"apn", "2"}, {"bcm", "1"}, {"ssz", "1"}})
    EXPECT_TRUE(parity::scores_differ(*metric, usual, expect_cpu_scores(*metric, {{name, value}}, clip)))
        << name;
}

TEST_P(Emulation, MotionSeesChangeAtTheBordersAlone) {
  const Metric* metric = metric_named("motion_v2");
  if (metric == nullptr) GTEST_SKIP() << "this build has no motion_v2";
  for (const Format& format : {Format{35, 33, 8}, Format{129, 65, 8}, Format{18, 23, 14}}) {
    EXPECT_THAT(expect_cpu_scores(*metric, {}, make_clip(Content::kBorder, format, kFrames)).values,
                testing::Contains(testing::Field(&parity::Value::value, testing::Gt(0))));
  }
}

TEST(MatrixUnits, TheirDefinitionPassesTheTrialThatDevicesGet) {
  EXPECT_TRUE(gpu::matrix_units_agree(*open_emulation(32, true)));
  EXPECT_FALSE(gpu::matrix_units_agree(*open_emulation(0, true))) << "this one runs no kernel";
}

// The sizes give blocks inside the picture and across each edge, and several groups each way.
TEST(MatrixUnits, TheirVariantsEqualTheCpu) {
  const Metric* metric = metric_named("vif");
  if (metric == nullptr) GTEST_SKIP() << "this build has no vif";
  const DeviceHandle device = open_emulation(32, true);
  for (const Clip& clip :
       {make_clip(Content::kScene, {501, 91, 8}, 1), make_clip(Content::kExtremes, {56, 41, 8}, 1),
        make_clip(Content::kNoise, {17, 16, 8}, 1), make_clip(Content::kScene, {83, 50, 10}, 1),
        make_clip(Content::kExtremes, {87, 85, 16}, 1)}) {
    const Trial trial(*metric, {}, clip);
    ASSERT_FALSE(trial.expected.values.empty()) << trial.expected.refusal << trial.expected.failure;
    trial.expect_on(device);
  }
  EXPECT_THAT(kernels_not_run(*device),
              testing::Not(testing::Contains(testing::MatchesRegex("metrics/.*MATRIX=1"))));
}

constexpr int kThreads = 128;

// Returns each thread's result.
std::vector<uint> run_threads(int width, const std::function<uint(uint* shared)>& thread,
                              bool backwards = false) {
  std::vector<uint> results(kThreads);
  const std::function<void()> body = [&] {
    const uint result = thread(static_cast<uint*>(fibers::group_memory()));
    results.at(fibers::thread_id()) = result;
  };
  fibers::run({kThreads, width, kThreads * sizeof(uint), backwards,
               [](const void* function) { (*static_cast<const std::function<void()>*>(function))(); },
               &body});
  return results;
}

TEST(Fibers, ASubgroupSumIsNoBarrier) {
  const auto read_opposite = [](bool with_barrier) {
    return [=](uint* shared) {
      shared[fibers::thread_id()] = 1;
      fibers::subgroup_sum(0);
      if (with_barrier) fibers::barrier();
      return shared[kThreads - 1 - fibers::thread_id()];
    };
  };
  EXPECT_EQ(run_threads(64, read_opposite(true)), std::vector<uint>(kThreads, 1));
  EXPECT_NE(run_threads(64, read_opposite(false)).front(), 1);
  EXPECT_NE(run_threads(64, read_opposite(false), true).back(), 1);
}

TEST(Fibers, ABarrierThatSomeThreadsSkipIsAnError) {
  for (const int reaching : {5, 32}) {
    const auto diverge = [=](uint* /*shared*/) {
      if (fibers::thread_id() < reaching) fibers::barrier();
      return 0U;
    };
    EXPECT_THROW(run_threads(32, diverge), Error);
  }
}

namespace hip {

int local_id() { return fibers::thread_id(); }
uint wavefront_width() { return fibers::subgroup_width(); }
using fibers::value_of_lane;

#undef FN
#define FN
#include "backends/hip/wavefront.inc"

}  // namespace hip

TEST(Wavefronts, SumTheirOwnLanesAndElectOne) {
  const auto value_of = [](int thread) { return 0x9E3779B9U * (thread + 1); };
  for (const int width : {32, 64}) {
    const auto sums =
        run_threads(width, [&](uint* /*shared*/) { return hip::subgroup_sum(value_of(hip::local_id())); });
    const auto firsts = run_threads(width, [](uint* /*shared*/) { return uint{hip::subgroup_first()}; });
    for (int thread = 0; thread < kThreads; ++thread) {
      uint expected = 0;
      for (int lane = 0; lane < width; ++lane) expected += value_of(thread / width * width + lane);
      EXPECT_EQ(sums[thread], expected) << "thread " << thread << ", width " << width;
      EXPECT_EQ(firsts[thread], thread % width == 0 ? 1 : 0);
    }
  }
}

}  // namespace
}  // namespace lockstep::test
