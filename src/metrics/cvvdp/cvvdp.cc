// `cvvdp`: ColorVideoVDP 0.5.7 by Mantiuk, Hanji, Ashraf, Asano and Chapiro, in just-objectionable
// differences (JOD). The constants are theirs: Copyright (c) 2024 Graphics and Displays group, under the
// licence in NOTICE.
#include "metrics/cvvdp/cvvdp.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "metrics/metric.h"

namespace lockstep::cvvdp {
namespace {

constexpr Message kRateAssumed{Severity::kWarning, "frame_rate_assumed",
                               "cvvdp: the frame rate is not known, so {frame_rate} is assumed; give the "
                               "option frame_rate, since the score depends on it"};
constexpr double kUsualFrameRate = 25;
constexpr std::string_view kClipScore = "cvvdp_clip";

// A negative number or an empty string means that the option was not given.
struct Options {
  std::string display;
  double ppd;
  double peak;
  double contrast;
  double ambient;
  double frame_rate;
  std::string matrix;
  bool full_range;
};

OptionSpec screen_option(std::string_view name, double min, double max, std::string_view help,
                         std::vector<std::string_view> tried) {
  return {.name = name,
          .fallback = -1.0,
          .min = min,
          .max = max,
          .in_key = false,
          .help = help,
          .unless_given = "the display's",
          .sweep = {.values = std::move(tried)}};
}

std::vector<std::string_view> screen_names() {
  std::vector<std::string_view> names(kScreens.size());
  std::ranges::transform(kScreens, names.begin(), &NamedScreen::name);
  return names;
}

const OptionTable<Options>& option_table() {
  static const OptionTable<Options> table{
      {&Options::display,
       {.name = "display",
        .fallback = std::string(kScreens[0].name),
        .choices = screen_names(),
        .in_key = false,
        .help = "sets the curve, the primaries and the next four; PQ and HLG video get their own"}},
      {&Options::ppd, screen_option("ppd", 1, 200, "pixels a degree of visual angle", {"1", "23.5", "200"})},
      {&Options::peak,
       screen_option("peak", 0.001, 1e5, "the luminance of white in cd/m2", {"0.001", "80", "1e5"})},
      {&Options::contrast,
       screen_option("contrast", 1.001, 1e12, "white over black", {"1.001", "50", "1e12"})},
      {&Options::ambient,
       screen_option("ambient", 0, 1e6, "the light on the screen in lux", {"0", "5000", "1e6"})},
      {&Options::frame_rate,
       {.name = "frame_rate",
        .fallback = -1.0,
        .min = 1,
        .max = 240,
        .in_key = false,
        .help = "frames a second",
        .unless_given = "the video's, else 25",
        .sweep = {.values = {"1", "59.94", "240"}}}},
      {&Options::matrix,
       {.name = "matrix",
        .fallback = std::string(),
        .choices = {"bt709", "bt601", "bt2020"},
        .in_key = false,
        .help = "the YUV matrix",
        .unless_given = "the video's, else bt2020 for an HDR display and bt709 for others"}},
      {&Options::full_range,
       {.name = "full_range",
        .fallback = false,
        .in_key = false,
        .help = "the samples have the full range; the command follows the video's tag"}}};
  return table;
}

VisibilityMeasure::Shared viewing_of(const Options& options) {
  const auto given_or = [](double given, double usual) { return given < 0 ? usual : given; };
  const Screen& usual = std::ranges::find(kScreens, options.display, &NamedScreen::name)->screen;
  const Screen screen{usual.curve, given_or(options.ppd, usual.ppd), given_or(options.peak, usual.peak),
                      given_or(options.contrast, usual.contrast), given_or(options.ambient, usual.ambient)};
  if (screen.curve == kHlg && screen.peak > kHlgReferencePeak && screen.ambient == 0)
    fail("HLG's gamma above 1000 cd/m2 needs some ambient light; give ambient=5, or a peak of at most 1000");
  const std::string usual_matrix = screen.curve == kSrgb ? "bt709" : "bt2020";
  return {screen, options.matrix.empty() ? usual_matrix : options.matrix, options.full_range,
          given_or(options.frame_rate, kUsualFrameRate)};
}

// Raises to a power with the small offset that ColorVideoVDP's definition has.
double offset_power(double x, double exponent) {
  constexpr double kOffset = 1e-5;
  return x > 0 ? std::pow(x + kOffset, exponent) - std::pow(kOffset, exponent) : 0;
}

// The history of a clip's first frame consists of copies of that frame. The temporal filters then pass it
// unchanged and leave nothing in the transient channel, so its sums also serve for a still picture.
double distortion(const VisibilityMeasure::Sums& sums, size_t levels, bool still) {
  constexpr std::array kBaseWeights{0.0036334486212581396, 1.6627724170684814, 4.11874532699585,
                                    25.25969886779785};
  constexpr double kTransientWeight = 0.8081134557723999;
  constexpr double kStillWeight = 0.577918291091919;
  double of_channels = 0;
  for (int channel = 0; channel < (still ? kTransient : kChannels); ++channel) {
    double of_levels = 0;
    for (size_t level = 0; level < levels; ++level) {
      const double weight = (channel == kTransient ? kTransientWeight : 1) *
                            (level + 1 == levels ? kBaseWeights.at(channel) : 1);
      of_levels += offset_power(weight * offset_power(sums.means[level][channel], 0.5), 4);
    }
    of_channels += offset_power(offset_power(of_levels, 0.25), 4);
  }
  return offset_power(of_channels, 0.25) * (still ? kStillWeight : 1);
}

double jod(double distortion) {
  return 10 - 0.0439569391310215 * distortion * std::pow(std::max(distortion, 0.1), 0.9302042722702026 - 1);
}

class ClipScore final : public Summary {
 public:
  ClipScore(Series<VisibilityMeasure::Sums> sums, size_t levels, std::string display)
      : sums_(sums), levels_(levels), display_(std::move(display)) {}

  void add(const FrameScores& frame) override {
    if (frames_++ == 0) as_still_ = distortion(*frame.sums(sums_), levels_, /*still=*/true);
    squares_ += offset_power(distortion(*frame.sums(sums_), levels_, /*still=*/false), 2);
  }

  void finish(ScoreTable& table) const override {
    table.set_aggregate(
        kClipScore,
        jod(frames_ == 1 ? as_still_ : offset_power(squares_ / static_cast<double>(frames_), 0.5)));
    if (frames_ == 1) table.set_conditions("cvvdp", display_ + ", a still picture");
  }

 private:
  Series<VisibilityMeasure::Sums> sums_;
  size_t levels_;
  std::string display_;
  uint64_t frames_ = 0;
  double squares_ = 0;
  double as_still_ = 0;
};

// Names the display, and each option that overrides one of its properties.
std::string describe_display(const Options& options) {
  std::string text = options.display;
  for (const auto& [name, value] : {std::pair("ppd", options.ppd),
                                    {"peak", options.peak},
                                    {"contrast", options.contrast},
                                    {"ambient", options.ambient}}) {
    if (value >= 0) text += fmt::format(", {}={:g}", name, value);
  }
  return text;
}

void plan(const OptionValues& values, Planner& planner) {
  planner.require_size(4);
  planner.require_size(/*side=*/1, /*plane=*/1);
  const Options options = option_table().read(values);
  const VisibilityMeasure::Shared viewing = viewing_of(options);
  if (options.frame_rate < 0) planner.warn(diagnose(kRateAssumed, kUsualFrameRate));
  const auto sums = planner.measure<VisibilityMeasure>(viewing);
  const size_t levels = pyramid_of(planner.format(), viewing.screen.ppd).size();
  const Key key = planner.key("cvvdp");
  const std::string display = describe_display(options);
  planner.set_conditions(key, fmt::format("{}, {:.5g} fps", display, viewing.frame_rate));
  planner.set_delay(key, earlier_frames(viewing.frame_rate) / 2);
  // Only the next frame tells whether the first is a still picture.
  planner.finish(
      [=](FrameScores& frame) {
        const bool still = frame.index() == 0 && frame.sums(sums, /*offset=*/1) == nullptr;
        frame.set(key, jod(distortion(*frame.sums(sums), levels, still)));
      },
      /*lookahead=*/1);
  planner.summarize([=](int, int) { return std::make_unique<ClipScore>(sums, levels, display); });
}

}  // namespace
}  // namespace lockstep::cvvdp

namespace lockstep::metrics {

const Metric& cvvdp() {
  static const Metric metric{
      .name = "cvvdp",
      .summary =
          "ColorVideoVDP for a stated display, in JOD; 10 for equal videos. A clip's score is cvvdp_clip",
      .options = lockstep::cvvdp::option_table().specs(),
      .outputs = {{.log_name = "cvvdp", .clip_score = std::string(lockstep::cvvdp::kClipScore)}},
      .tolerance = 1e-4,
      .every_frame = true,
      .works_in_rgb = true,
      .plan = lockstep::cvvdp::plan,
      .check = [](const OptionValues& values) {
        lockstep::cvvdp::viewing_of(lockstep::cvvdp::option_table().read(values));
      }};
  return metric;
}

}  // namespace lockstep::metrics
