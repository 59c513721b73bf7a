// `motion` and `motion_v2`: the same three series under two sets of names.
#include "metrics/motion/motion.h"

#include <algorithm>
#include <optional>

#include "metrics/metric.h"
#include "metrics/motion/motion_options.h"

namespace lockstep::metrics {
namespace {

struct Options : lockstep::motion::SeriesOptions {
  bool debug;
  bool five_frame_window;
  bool moving_average;
};

OptionTable<Options> option_table(std::vector<OptionTable<Options>::Row> rows) {
  rows.insert(rows.end(), {{&Options::five_frame_window,
                            {.name = "motion_five_frame_window",
                             .alias = "mffw",
                             .fallback = false,
                             .help = "compare frames two apart, for high frame rates"}},
                           {&Options::moving_average,
                            {.name = "motion_moving_average",
                             .alias = "mma",
                             .fallback = false,
                             .help = "average motion3 with that of the frame before"}}});
  return lockstep::motion::with_series_options<Options>(std::move(rows));
}

// Computes motion, motion2 and motion3 from the sums. Each `offset` counts from the frame being scored.
class MotionSeries {
 public:
  MotionSeries(const Options& options, Planner& planner)
      : options_(options),
        lag_(options.five_frame_window ? 2 : 1),
        area_(static_cast<double>(planner.format().width) * planner.format().height) {
    if (options.force_zero) return;
    planner.require_size(lockstep::motion::kMinSide);
    sums_ = planner.measure<MotionMeasure>({lag_});
  }

  int lag() const { return lag_; }

  // Returns nothing if the clip lacks one of the two frames to compare.
  std::optional<double> motion(const FrameScores& frame, int offset = 0) const {
    const MotionMeasure::Sums* sums = frame.sums(sums_, offset);
    if (sums == nullptr) return std::nullopt;
    return options_.limit(static_cast<double>(sums->absolute_differences) / 256 / area_ *
                          options_.fps_weight);
  }

  // Returns the lesser of the motion into the frame and out of it, where both exist.
  double motion2(const FrameScores& frame, int offset = 0) const {
    const std::optional<double> own = motion(frame, offset);
    const std::optional<double> next = motion(frame, offset + 1);
    if (!own || !next) return own.value_or(0);
    return std::min(motion(frame, offset + 1 - lag_).value_or(*next), *next);
  }

  double motion3(const FrameScores& frame) const {
    const bool averaged = options_.moving_average && frames_to_first_motion(frame) <= 0;
    return averaged ? (blended(frame, 0) + blended(frame, -1)) / 2 : blended(frame, 0);
  }

 private:
  int64_t frames_to_first_motion(const FrameScores& frame) const { return lag_ - int64_t{frame.index()}; }

  // The first frames have no motion of their own, and take that of the first frame that has.
  double blended(const FrameScores& frame, int offset) const {
    const int64_t first = frames_to_first_motion(frame);
    return options_.blend(offset < first ? motion(frame, static_cast<int>(first)).value_or(0)
                                         : motion2(frame, offset));
  }

  Options options_;
  int lag_;
  double area_;
  Series<MotionMeasure::Sums> sums_;
};

// `outputs` are motion, motion2, motion3 and, for `debug`, motion again.
void plan_series(const Options& options, const std::vector<Output>& outputs, Planner& planner) {
  const MotionSeries series(options, planner);
  const Key sad = planner.key(outputs[0].log_name);
  const Key debug = options.debug ? planner.key(outputs[3].log_name) : Key();
  planner.finish([=](FrameScores& frame) {
    for (const Key key : {sad, debug}) frame.set(key, series.motion(frame).value_or(0));
  });

  const Key motion2 = planner.key(outputs[1].log_name, Written::kAtFlush);
  const Key motion3 = planner.key(outputs[2].log_name, Written::kAtFlush);
  planner.finish(
      [=](FrameScores& frame) {
        frame.set(motion2, series.motion2(frame));
        frame.set(motion3, series.motion3(frame));
      },
      options.force_zero ? 0 : series.lag());
}

}  // namespace

const Metric& motion() {
  static const OptionTable<Options> table = option_table({{&Options::debug,
                                                           {.name = "debug",
                                                            .fallback = false,
                                                            .in_key = false,
                                                            .only_adds_outputs = true,
                                                            .help = "also write integer_motion"}}});
  static const Metric metric{
      .name = "motion",
      .summary = "change of the reference's luma from frame to frame, in integers",
      .options = table.specs(),
      .outputs = with_direction(Better::kNeither, {{"VMAF_integer_feature_motion_sad_score"},
                                                   {"integer_motion2", "VMAF_integer_feature_motion2_score"},
                                                   {"integer_motion3", "VMAF_integer_feature_motion3_score"},
                                                   {"integer_motion", "VMAF_integer_feature_motion_score"}}),
      .every_frame = true,
      .plan = [](const OptionValues& values, Planner& planner) {
        plan_series(table.read(values), metric.outputs, planner);
      }};
  return metric;
}

const Metric& motion_v2() {
  static const OptionTable<Options> table = option_table({});
  static const Metric metric{
      .name = "motion_v2",
      .summary = "motion under the names that VMAFx gives it",
      .options = table.specs(),
      .outputs = with_direction(Better::kNeither, {{"VMAF_integer_feature_motion_v2_sad_score"},
                                                   {"VMAF_integer_feature_motion2_v2_score"},
                                                   {"VMAF_integer_feature_motion3_v2_score"}}),
      .every_frame = true,
      .plan = [](const OptionValues& values, Planner& planner) {
        plan_series(table.read(values), metric.outputs, planner);
      }};
  return metric;
}

}  // namespace lockstep::metrics
