#include "engine/device_tests.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>

#include "core/fail.h"
#include "core/thread_pool.h"
#include "engine/steps.h"
#include "hdr/conversion.h"
#include "lockstep/scorer.h"

namespace lockstep {
namespace {

// At this size every kernel runs several groups, including partial ones at the edges.
constexpr int kWidth = 266;
constexpr int kHeight = 74;

constexpr double kFourPlaces = 1e-4;
constexpr double kReferenceGrain = 4;
constexpr double kDistortedGrain = 24;

// A trial must be long enough that neither a time slice of the scheduler nor a GPU's rising clock decides it.
constexpr std::chrono::milliseconds kShortestTrial{100};

// The test pattern has moving ramps with grain, beside a clean gradient that shows banding. Values are on the
// 8-bit scale.
double sample_at(int x, int y, int frame, double grain) {
  if (x / 64 == 1) return 60 + (x + y) / 24;  // NOLINT(bugprone-integer-division): the steps are the bands
  return (x + 3 * frame) * (y / 8 + 1) % 160 + y % 32 + grain;
}

Picture make_picture(const PicturePool& pool, int frame, double most_grain) {
  Picture picture = pool.take();
  const Format& format = pool.format();
  std::minstd_rand random(frame + 1);
  const double grain_unit = most_grain / std::minstd_rand::max();
  const int scale = 1 << (format.depth - 8);
  for (int plane = 0; plane < pool.planes(); ++plane) {
    const Plane& to = picture.plane(plane);
    for (int y = 0; y < format.plane_height(plane); ++y) {
      for (int x = 0; x < format.plane_width(plane); ++x) {
        const double value =
            scale * sample_at(x, y, frame + plane, grain_unit * static_cast<double>(random()));
        if (format.depth > 8) {
          to.row<uint16_t>(y)[x] = static_cast<uint16_t>(value);
        } else {
          to.row<uint8_t>(y)[x] = static_cast<uint8_t>(value);
        }
      }
    }
  }
  return picture;
}

// Metrics that name another back end stay on the CPU, since they will not run on the device under test.
Plan plan_on(const DeviceHandle& device, const Features& features, const Format& format) {
  Plan plan(features, format, {.device = device, .open_backend = [](std::string_view) { return nullptr; }});
  // Summaries are dropped, because they run on the host and may write files such as heat maps. The cast is
  // safe, since nobody shares this plan yet.
  const_cast<Plan::Steps&>(plan.steps()).summaries.clear();
  return plan;
}

// Grows the test frame towards the run's own size until every metric accepts it. Returns nothing if they
// refuse even the full size.
std::optional<Plan> smallest_plan(const Features& features, const Format& run) {
  Format format = run;
  for (int side = kHeight;; side += side / 2) {
    format.width = std::min(std::max(side, kWidth), run.width);
    format.height = std::min(side, run.height);
    try {
      return plan_on(nullptr, features, format);
    } catch (const Error&) {
      if (format == run) return std::nullopt;
    }
  }
}

// Scores one test frame, after the earlier frames that temporal metrics need.
ScoreTable score(const Plan& plan) {
  const unsigned frames = plan.lead_in() + 1;
  ScoreTable table;
  Scorer scorer(plan, table, {.frames_per_submission = frames, .submissions_in_flight = 1});
  const PicturePool pool(plan.format(), plan.planes());
  for (int frame = 0; frame < static_cast<int>(frames); ++frame) {
    scorer.push(frame, make_picture(pool, frame, kReferenceGrain),
                make_picture(pool, frame, kDistortedGrain));
  }
  scorer.flush();
  return table;
}

bool must_be_exact(const Column& column, const Features& features, const Format& format) {
  for (const auto& request : features.requests()) {
    const OptionValues options = request->options_for(format);
    for (const Output& output : request->metric->outputs) {
      if (column_names(output, options).name == column.name()) return request->metric->tolerance == 0;
    }
  }
  return true;
}

void compare_with_cpu(const DeviceHandle& device, const Features& features, const Plan& on_cpu) {
  const ScoreTable expected = score(on_cpu);
  const ScoreTable actual = score(plan_on(device, features, on_cpu.format()));
  for (const Column& column : expected.columns()) {
    const Column* twin = actual.find(column.name());
    for (auto frame = column.next(0); frame; frame = column.next(*frame + uint64_t{1})) {
      const double wanted = *column.get(*frame);
      const double got = twin != nullptr ? twin->get(*frame).value_or(NAN) : NAN;
      if (got == wanted || (std::isnan(got) && std::isnan(wanted))) continue;
      const bool is_close =
          std::isfinite(wanted) && std::abs(got - wanted) <= kFourPlaces * std::max(1.0, std::abs(wanted));
      if (is_close && !must_be_exact(column, features, on_cpu.format())) continue;
      fail("its {} of a test frame is {}, but the CPU's is {}", column.log_name(), got, wanted);
    }
  }
}

}  // namespace

void check_against_cpu(const DeviceHandle& device, const Features& features, const Format& format) {
  if (const auto& target = features.conversion_target())
    return check_against_cpu(device, features.without_conversion(), converted(format, *target));
  // If no test plan can be made, the run's own plan will be refused too, with a message that says why.
  if (const std::optional<Plan> on_cpu = smallest_plan(features, format))
    compare_with_cpu(device, features, *on_cpu);
}

double trial_rate(const DeviceHandle& device, const Features& features, const Format& format,
                  unsigned threads, const TrialClock& now) {
  if (const auto& target = features.conversion_target())
    return trial_rate(device, features.without_conversion(), converted(format, *target), threads, now);
  if (!smallest_plan(features, format)) return 0;

  // A GPU gets only two batches in flight, since a slow GPU would take seconds to fill the usual six.
  threads = std::clamp(threads, 1U, usable_cores());
  const auto batch = static_cast<unsigned>(
      std::clamp<int64_t>(int64_t{2} * 1920 * 1080 / (int64_t{format.width} * format.height), 1, 8));
  const unsigned round = 2 * (device ? batch : threads);
  ScoreTable table;
  Scorer scorer(plan_on(device, features, format), table,
                {.threads = threads, .frames_per_submission = batch, .submissions_in_flight = 2});
  const Picture reference = make_picture(scorer.pictures(), /*frame=*/0, kReferenceGrain);
  const Picture distorted = make_picture(scorer.pictures(), /*frame=*/0, kDistortedGrain);
  uint32_t frames = 0;
  const auto score_round = [&] {
    for (unsigned i = 0; i < round; ++i) scorer.push(frames++, reference, distorted);
    scorer.wait_for(frames - 1);
  };

  // The first round allocates the memory, so it is not timed.
  score_round();
  const auto start = now();
  std::chrono::duration<double> elapsed{};
  while (elapsed < kShortestTrial) {
    score_round();
    elapsed = now() - start;
  }
  return (frames - round) / elapsed.count();
}

}  // namespace lockstep
