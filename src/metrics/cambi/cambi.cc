// `cambi`: its options, its limits and its index.
#include "metrics/cambi/cambi.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "metrics/cambi/map_files.h"
#include "metrics/metric.h"

namespace lockstep::metrics {
namespace {

using namespace lockstep::cambi;

constexpr int kMinLongSide = 216;
constexpr double kDefaultShare = 0.6;
// The option window_size is stated for 3840x2160, and scales with the sum of the frame's sides.
constexpr int kUhdSides = 3840 + 2160;

struct Options {
  double max_value;
  int encode_width;
  int encode_height;
  int encode_depth;
  int source_width;
  int source_height;
  int window_size;
  double topk;
  double cambi_topk;
  double tvi_threshold;
  double darkest;
  int max_log_contrast;
  std::string eotf;
  std::string cambi_eotf;
  int high_res_speedup;
  bool full_reference;
  std::string heatmaps_path;
};

const OptionTable<Options>& option_table() {
  static const OptionTable<Options> table{
      {&Options::max_value,
       {.name = "cambi_max_val",
        .alias = "cmxv",
        .fallback = 1000.0,
        .max = 1000,
        .help = "upper limit of every score",
        .sweep = {.values = {"0.5"}}}},
      {&Options::encode_width,
       {.name = "enc_width",
        .alias = "encw",
        .fallback = 0,
        .min = 180,
        .max = 7680,
        .help = "width at which the distorted video was encoded and is analysed; by default its own",
        .sweep = {.values = {"301"}, .beside = {{"enc_height", "150"}}}}},
      {&Options::encode_height,
       {.name = "enc_height",
        .alias = "ench",
        .fallback = 0,
        .min = 150,
        .max = 7680,
        .help = "the height that goes with enc_width",
        .sweep = {.values = {"203"}, .beside = {{"enc_width", "216"}}}}},
      {&Options::encode_depth,
       {.name = "enc_bitdepth",
        .alias = "encbd",
        .fallback = 0,
        .min = 6,
        .max = 16,
        .help = "depth at which it was encoded, by default its own; below 10, dither is smoothed away",
        .sweep = {.values = {"6", "16"}}}},
      {&Options::source_width,
       {.name = "src_width",
        .alias = "srcw",
        .fallback = 0,
        .min = 320,
        .max = 7680,
        .help = "width at which full_ref analyses the reference; by default its own",
        .sweep = {.values = {"320"}, .beside = {{"src_height", "200"}, {"full_ref", "true"}}}}},
      {&Options::source_height,
       {.name = "src_height",
        .alias = "srch",
        .fallback = 0,
        .min = 200,
        .max = 4320,
        .help = "the height that goes with src_width",
        .sweep = {.values = {"251"}, .beside = {{"src_width", "403"}, {"full_ref", "true"}}}}},
      {&Options::window_size,
       {.name = "window_size",
        .alias = "ws",
        .fallback = 65,
        .min = 15,
        .max = 127,
        .help = "side of the window at 3840x2160; it scales with the frame",
        .sweep = {.values = {"15", "127"}}}},
      {&Options::topk,
       {.name = "topk",
        .fallback = kDefaultShare,
        .min = 0.0001,
        .max = 1,
        .help = "share of the samples that is pooled, the worst first",
        .sweep = {.values = {"0.0001", "0.13"}}}},
      {&Options::cambi_topk,
       {.name = "cambi_topk",
        .alias = "ctpk",
        .fallback = kDefaultShare,
        .min = 0.0001,
        .max = 1,
        .help = "the same, used where topk has its default",
        .sweep = {.values = {"1"}}}},
      {&Options::tvi_threshold,
       {.name = "tvi_threshold",
        .alias = "tvit",
        .fallback = 0.019,
        .min = 0.0001,
        .max = 1,
        .help = "smallest relative step of luminance that is visible",
        .sweep = {.values = {"0.0001", "0.05", "1"}}}},
      {&Options::darkest,
       {.name = "cambi_vis_lum_threshold",
        .alias = "vlt",
        .fallback = 0.0,
        .max = 300,
        .help = "luminance in cd/m2 below which banding is ignored",
        .sweep = {.values = {"1.5", "300"}}}},
      {&Options::max_log_contrast,
       {.name = "max_log_contrast",
        .alias = "mlc",
        .fallback = 2,
        .max = 5,
        .help = "the largest step that counts as banding is 2 to this power, in 10-bit codes"}},
      {&Options::eotf,
       {.name = "eotf",
        .fallback = "bt1886",
        .choices = {"bt1886", "pq"},
        .help = "transfer function of the display"}},
      {&Options::cambi_eotf,
       {.name = "cambi_eotf",
        .alias = "ceot",
        .fallback = "bt1886",
        .choices = {"bt1886", "pq"},
        .help = "the same; pq in either one counts"}},
      {&Options::high_res_speedup,
       {.name = "cambi_high_res_speedup",
        .alias = "hrs",
        .fallback = 0,
        .max = 2160,
        .help = "1080, 1440 or 2160: from that resolution up, analyse at half the size",
        .sweep = {.values = {"1080"}}}},
      {&Options::full_reference,
       {.name = "full_ref",
        .fallback = false,
        .in_key = false,
        .help = "also write the reference's banding, and how much the distorted video adds"}},
      {&Options::heatmaps_path,
       {.name = "heatmaps_path",
        .fallback = "",
        .in_key = false,
        .help = "folder for a heat map of each scale, as raw 16-bit grey video",
        .sweep = {.idle_because = "it only writes files"}}}};
  return table;
}

constexpr Message kHalfASize{Severity::kError, "incomplete_size",
                             "cambi: {prefix}_width and {prefix}_height work only together; give both"};
constexpr Message kIdleSpeedup{Severity::kError, "idle_speedup",
                               "cambi: cambi_high_res_speedup={lines} does nothing; give 1080, 1440 or 2160"};

Size given_size(Size given, std::string_view prefix, Planner& planner) {
  if (given.samples() > 0) return given;
  if (given != Size()) planner.warn(diagnose(kHalfASize, prefix));
  return size_of(planner.format());
}

Size encode_size(const Options& options, Planner& planner) {
  const Size frame = size_of(planner.format());
  const Size given = given_size({options.encode_width, options.encode_height}, "enc", planner);
  return given.width <= frame.width && given.height <= frame.height ? given : frame;
}

bool is_halved(const Options& options, Size encode, Planner& planner) {
  const int lines = options.high_res_speedup;
  if (lines == 1080 || lines == 1440 || lines == 2160)
    return encode.samples() >= Size{lines * 16 / 9, lines}.samples();
  if (lines != 0) planner.warn(diagnose(kIdleSpeedup, lines));
  return false;
}

// Returns how much a scale counts in the index.
int weight_of(int scale) { return 16 >> scale; }

constexpr MapLegend kBanding{
    .id = "banding",
    .label = "Banding",
    .fault = "Banding shows",
    .about =
        "Visible steps in smooth areas, as CAMBI counts them. It looks at the rendition alone, so bands "
        "that the reference has show too.",
    .unit = "CAMBI",
    .noticeable = 5,
    .full = 24};

Grid<float> draw_banding(const Analysis& analysis, const HeatMap::Request& request) {
  PassOf<Maps> pass(request.distorted.format(), analysis, /*distorted=*/1);
  pass.add_variant({});
  std::vector<float> values(Maps::length(analysis));
  pass.on_cpu(request.target)(request.reference, {&request.distorted, 1},
                              std::as_writable_bytes(std::span(values)).data());
  Grid<float> map(request.cells.columns, request.cells.rows);
  for (int scale = 0; scale < kScales; ++scale) {
    const Size size = analysis.scale(scale);
    const float* const samples = &values[analysis.samples_before(scale)];
    const Grid<float> means = mean_by_cell(size.width, size.height, request.cells, [&](int x, int y) {
      return samples[ptrdiff_t{y} * size.width + x];
    });
    const double gain = static_cast<double>(weight_of(scale)) / (analysis.window * analysis.window);
    add_to_cells(map, [&](int x, int y) { return gain * means(x, y); });
  }
  return map;
}

// The banding index of one picture, before cambi_max_val limits it.
class BandingIndex {
 public:
  // The window of `analysis` is ignored, and computed here.
  BandingIndex(const Options& options, Analysis analysis, Planner& planner)
      : analysis_(std::move(analysis)),
        share_(options.topk != kDefaultShare ? options.topk : options.cambi_topk),
        depth_(planner.format().depth) {
    const int side = options.window_size * (analysis_.size.width + analysis_.size.height) / kUhdSides;
    analysis_.window = (analysis_.halved ? (side + 1) / 2 : side) | 1;
    check_limits();
    sums_ = planner.measure<Measure>(analysis_, {share_});
  }

  const Analysis& analysis() const { return analysis_; }

  double of(const FrameScores& frame) const {
    const Measure::Sums& sums = *frame.sums(sums_);
    if (sums.beyond_depth != 0) {
      fail("cambi: frame {} of the {} video has a luma sample of more than {} bits", frame.index(),
           analysis_.of_reference ? "reference" : "distorted", depth_);
    }
    double total = 0;
    for (int scale = 0; scale < kScales; ++scale) {
      const double mean = std::ldexp(static_cast<double>(sums.worst[scale]), -kFractionBits) /
                          static_cast<double>(pooled_count(share_, analysis_.scale(scale)));
      total += weight_of(scale) * mean;
    }
    return total / (analysis_.window * analysis_.window);
  }

 private:
  void check_limits() const {
    const auto [width, height] = analysis_.size;
    if (std::max(width, height) < kMinLongSide)
      fail("needs a width or a height of at least {}, not {}x{}", kMinLongSide, width, height);
    if (analysis_.window > kMaxWindow) {
      fail("at {}x{} its window has a side of {}, and the limit is {}; lower window_size{}", width, height,
           analysis_.window, kMaxWindow, analysis_.halved ? "" : " or set cambi_high_res_speedup");
    }
    const size_t most = (size_t{1} << (64 - kFractionBits)) / (analysis_.full_scale() + 2);
    if (pooled_count(share_, analysis_.scale(0)) > most)
      fail("can pool at most {} samples of {}x{}; lower topk", most, width, height);
  }

  Analysis analysis_;
  double share_;
  int depth_;
  Series<Measure::Sums> sums_;
};

void plan_full_reference(const Options& options, const BandingIndex& distorted, Planner& planner) {
  Analysis analysis = distorted.analysis();
  const Size encode = analysis.size;
  const Size source = given_size({options.source_width, options.source_height}, "src", planner);
  if ((source.width - encode.width) * (source.height - encode.height) < 0) {
    fail("the source size {}x{} must not be larger than the encode size {}x{} one way and smaller the other",
         source.width, source.height, encode.width, encode.height);
  }
  analysis.of_reference = true;
  analysis.size = source;
  const BandingIndex reference(options, analysis, planner);
  const Key source_key = planner.key("cambi_source");
  const Key added_key = planner.key("cambi_full_reference");
  if (source_key.column < 0) fail("only one request can have full_ref, since each would write cambi_source");
  planner.finish([=, limit = options.max_value](FrameScores& frame) {
    const double own = reference.of(frame);
    frame.set(source_key, std::min(own, limit));
    frame.set(added_key, std::clamp(distorted.of(frame) - own, 0.0, limit));
  });
}

void plan(const OptionValues& values, Planner& planner) {
  const Options options = option_table().read(values);
  const Size encode = encode_size(options, planner);
  const bool pq = options.eotf == "pq" || options.cambi_eotf == "pq";
  const BandingIndex distorted(
      options,
      {.size = encode,
       .halved = is_halved(options, encode, planner),
       .smoothed = (options.encode_depth > 0 ? options.encode_depth : planner.format().depth) < 10,
       .visibility = {pq ? Transfer::kPq : Transfer::kBt1886, 1 << options.max_log_contrast,
                      options.tvi_threshold, options.darkest}},
      planner);
  planner.finish([distorted, key = planner.key("cambi"), limit = options.max_value](FrameScores& frame) {
    frame.set(key, std::min(distorted.of(frame), limit));
  });
  planner.offer_map({&kBanding, std::bind_front(draw_banding, distorted.analysis())});
  if (options.full_reference) plan_full_reference(options, distorted, planner);
  if (!options.heatmaps_path.empty()) plan_map_files(distorted.analysis(), options.heatmaps_path, planner);
}

}  // namespace

const Metric& cambi() {
  static const Metric metric{
      .name = "cambi",
      .summary = "banding in the distorted video's luma: 0 is none, and 24 is severe",
      .options = option_table().specs(),
      .outputs = {{.log_name = "cambi", .model_name = "Cambi_feature_cambi_score", .better = Better::kLower},
                  {.log_name = "cambi_source", .takes_suffix = false, .better = Better::kLower},
                  {.log_name = "cambi_full_reference", .takes_suffix = false, .better = Better::kLower}},
      .clip_margin = kMinLongSide,
      .needs_banding = true,
      .merged_options = {"full_ref", "heatmaps_path"},
      .plan = plan,
      .fault = Metric::Fault{"Banding (CAMBI)"}};
  return metric;
}

}  // namespace lockstep::metrics
