// `float_motion`: options, and the three series.
#include "metrics/float_motion/float_motion.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/arithmetic.h"
#include "metrics/metric.h"
#include "metrics/motion/motion_options.h"

namespace lockstep {

std::vector<float_motion::HalvingTap> float_motion::halving_taps(int size) {
  std::vector<HalvingTap> taps(divide_up(size, 2));
  const float ratio = static_cast<float>(size) / static_cast<float>(taps.size());
  for (int i = 0; i < std::ssize(taps); ++i) {
    const auto position = static_cast<float>((i + 0.5) * ratio - 0.5);
    const float first = std::floor(position);
    taps[i] = {static_cast<int>(first), static_cast<int>(std::ceil(position)), 1 - (position - first),
               position - first};
  }
  return taps;
}

namespace {

struct Options : motion::SeriesOptions {
  bool debug;
  bool add_halved;
  bool add_chroma;
  int filter_size;
};

const OptionTable<Options>& option_table() {
  static const OptionTable<Options> table = motion::with_series_options<Options>(
      {{&Options::debug,
        {.name = "debug",
         .fallback = true,
         .in_key = false,
         .only_adds_outputs = true,
         .help = "also write motion"}},
       {&Options::add_halved,
        {.name = "motion_add_scale1",
         .alias = "mdc",
         .fallback = false,
         .help = "add the motion at half the size"}},
       {&Options::add_chroma,
        {.name = "motion_add_uv", .alias = "mau", .fallback = false, .help = "add the motion of Cb and Cr"}},
       {&Options::filter_size,
        {.name = "motion_filter_size",
         .alias = "mfs",
         .fallback = 5,
         .max = 9,
         .help = "taps of the smoothing filter: 1, 3, or 5 for any other value",
         .sweep = {.values = {"0", "1", "3", "9"}}}}});
  return table;
}

std::array<float, 5> smoothing_taps(int filter_size) {
  if (filter_size == 1) return {0, 0, 1, 0, 0};
  if (filter_size == 3) return {0, 0.166378498F, 0.667243004F, 0.166378498F, 0};
  return {0.054488685F, 0.244201342F, 0.402619947F, 0.244201342F, 0.054488685F};
}

class Distances {
 public:
  Distances(const Options& options, Planner& planner) : fps_weight_(options.fps_weight) {
    if (options.force_zero) return;
    for (int plane = 0; plane < (options.add_chroma ? 3 : 1); ++plane) {
      planner.require_size(motion::kMinSide, plane);
      planes_.push_back({planner.measure<FloatMotionMeasure>(
                             {plane, smoothing_taps(options.filter_size), options.add_halved}),
                         planner.format().plane_width(plane), planner.format().plane_height(plane)});
    }
  }

  // Returns the motion into the frame at `offset` from the frame before it, or nothing if either is outside
  // the clip.
  std::optional<double> into(const FrameScores& frame, int offset) const {
    double total = 0;
    for (const MeasuredPlane& plane : planes_) {
      const FloatMotionMeasure::Sums* sums = frame.sums(plane.sums, offset);
      if (sums == nullptr) return std::nullopt;
      total += mean(sums->whole, plane.width, plane.height) +
               mean(sums->halved, divide_up(plane.width, 2), divide_up(plane.height, 2));
    }
    return total * fps_weight_;
  }

 private:
  struct MeasuredPlane {
    Series<FloatMotionMeasure::Sums> sums;
    int width;
    int height;
  };

  static float mean(uint64_t sum, int width, int height) {
    return static_cast<float>(static_cast<double>(sum) / float_motion::kDistanceUnits / width / height);
  }

  double fps_weight_;
  std::vector<MeasuredPlane> planes_;
};

void plan(const OptionValues& values, Planner& planner) {
  const Options options = option_table().read(values);
  const Distances distances(options, planner);
  const Key motion2 = planner.key("motion2");
  const Key motion3 =
      planner.key("motion3", options.force_zero ? Written::kFirstFrame : Written::kSecondFrame);
  if (options.debug) {
    planner.finish([=, motion = planner.key("motion")](FrameScores& frame) {
      frame.set(motion, options.limit(distances.into(frame, 0).value_or(0)));
    });
  }
  planner.finish(
      [=](FrameScores& frame) {
        const double own = distances.into(frame, 0).value_or(0);
        const double next = distances.into(frame, 1).value_or(own);
        frame.set(motion2, options.limit(std::min(own, next)));
        frame.set(motion3, options.blend(frame.index() == 0 ? next : std::min(own, next)));
      },
      /*lookahead=*/options.force_zero ? 0 : 1);
}

}  // namespace

namespace metrics {

const Metric& float_motion() {
  static const Metric metric{
      .name = "float_motion",
      .summary = "change of the reference from frame to frame, in floating point",
      .options = option_table().specs(),
      .outputs = with_direction(Better::kNeither, {{"motion2", "VMAF_feature_motion2_score"},
                                                   {"motion3", "VMAF_feature_motion3_score"},
                                                   {"motion", "VMAF_feature_motion_score"}}),
      .every_frame = true,
      .plan = plan};
  return metric;
}

}  // namespace metrics
}  // namespace lockstep
