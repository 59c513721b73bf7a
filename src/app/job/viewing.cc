#include "app/job/viewing.h"

#include <algorithm>

#include "app/job/messages.h"
#include "core/fail.h"
#include "core/parse_exactly.h"
#include "core/text.h"
#include "metrics/colour/light.h"

namespace lockstep::job {
namespace {

// Only the start of the name is compared, since a back end's name may follow it.
bool is_cvvdp(const FeatureRequest& request) { return request.metric.starts_with("cvvdp"); }
bool is_for_sdr(const FeatureRequest& request) {
  return request.metric.starts_with("ssimulacra2") || request.metric.starts_with("butteraugli");
}

std::string_view curve_name(const video::Colour& colour) {
  return colour.pq() ? "PQ" : (colour.hdr() ? "HLG" : "SDR");
}

// The primaries of standard definition are too near sRGB's for players to tell them apart.
bool has_srgb_primaries(const std::string& primaries) {
  return primaries == "bt709" || primaries == "bt470bg" || primaries == "smpte170m" ||
         primaries == "smpte240m";
}

bool is_far_from_gamma(const std::string& transfer) {
  return transfer == "linear" || transfer.starts_with("log") || transfer == "smpte428";
}

// Each frame of the distorted video makes one pair, so its rate is preferred to the reference's.
void add_frame_rate(OptionMap& options, const video::VideoPair& videos, const WarningSink& report) {
  constexpr double kSlowest = 1;
  constexpr double kFastest = 240;
  if (options.contains("frame_rate")) return;
  for (const video::Side side : {video::Side::kDistorted, video::Side::kReference}) {
    const std::optional<video::ShownRate> shown = videos.shown_rate(side);
    if (!shown) continue;
    const std::string& path = videos.video(side).info().path;
    const double rate = shown->frames_per_second;
    if (rate < kSlowest || rate > kFastest) fail(kRateOutOfRange, path, rate, kSlowest, kFastest);
    if (shown->varies) report(diagnose(kRateVaries, path, rate));
    options.emplace("frame_rate", to_string(rate));
    return;
  }
  // A still picture has the same score at any rate, and needs no warning that one is assumed.
  if (videos.count_frames(video::Side::kDistorted) == 1) options.emplace("frame_rate", to_string(kSlowest));
}

class Viewing {
 public:
  Viewing(const Settings& settings, const video::SourceInfo& reference, const Rendition& rendition,
          const WarningSink& report)
      : as_is_(settings.input.as_is),
        report_(report),
        reference_(reference),
        rendition_(rendition),
        tagged_(reference.colour.transfer.empty() || (!reference.colour.hdr() && rendition.video.colour.hdr())
                    ? rendition.video
                    : reference),
        family_(video::matrix_family(rendition.colour.matrix)),
        full_range_(rendition.colour.range == video::Range::kFull) {}

  void describe_coding(FeatureRequest& request) const {
    if (tagged_.colour.hdr() && !as_is_)
      fail(kMetricRefusesHdr, tagged_.path, curve_name(tagged_.colour), request.metric);
    check_light(request, /*hdr_display=*/false);
    if (const auto given = request.options.find("yuv_matrix"); given != request.options.end()) {
      const int bits = parse_exactly<int>(given->second).value_or(0);
      check_matrix(request, "yuv_matrix", (bits & colour::Coding::kBt601Bit) != 0 ? "bt601" : "bt709");
      check_range(request, "yuv_matrix", (bits & colour::Coding::kFullRangeBit) != 0);
      return;
    }
    if (!rendition_.colour.matrix.empty() && family_ != "bt709" && family_ != "bt601" && !as_is_)
      fail(kMetricLacksMatrix, reference_.path, rendition_.colour.matrix, request.metric);
    const int value = (family_ == "bt601" ? colour::Coding::kBt601Bit : 0) |
                      (full_range_ ? colour::Coding::kFullRangeBit : 0);
    if (value != 0) request.options.emplace("yuv_matrix", std::to_string(value));
  }

  void describe_display(FeatureRequest& request) const {
    OptionMap& options = request.options;
    const video::Colour& wanted = reference_.colour;
    const video::Colour& found = rendition_.video.colour;
    if (!wanted.transfer.empty() && !found.transfer.empty() && curve_name(wanted) != curve_name(found) &&
        !as_is_)
      fail(kTransfersDiffer, reference_.path, wanted.transfer, rendition_.video.path, found.transfer);
    const std::string_view curve = curve_name(tagged_.colour);
    if (tagged_.colour.hdr())
      options.emplace("display", tagged_.colour.pq() ? "standard_hdr_pq" : "standard_hdr_hlg");
    const std::string display = options.contains("display") ? options.at("display") : "";
    const std::string_view shown =
        display.ends_with("_pq") ? "PQ" : (display.ends_with("_hlg") ? "HLG" : "SDR");
    if (!tagged_.colour.transfer.empty() && curve != shown)
      report_(diagnose(kDisplayHasOtherCurve, tagged_.path, curve, display, shown));
    check_light(request, /*hdr_display=*/shown != "SDR");

    if (options.contains("matrix")) check_matrix(request, "matrix", options.at("matrix"));
    if (options.contains("full_range"))
      check_range(request, "full_range", parse_switch(options.at("full_range")).value_or(false));
    if (full_range_) options.emplace("full_range", "true");
    if (family_ == "bt709" || family_ == "bt601" || family_ == "bt2020") options.emplace("matrix", family_);
    if (!rendition_.colour.matrix.empty() && !options.contains("matrix") && !as_is_)
      fail(kDisplayLacksMatrix, reference_.path, rendition_.colour.matrix);
  }

 private:
  void check_light(const FeatureRequest& request, bool hdr_display) const {
    const video::Colour& tags = tagged_.colour;
    // A mismatch between HDR and SDR is the greater fault, and has a message of its own.
    if (tags.hdr() != hdr_display) return;
    if (!tags.primaries.empty() &&
        !(hdr_display ? tags.primaries == "bt2020" : has_srgb_primaries(tags.primaries)))
      report_(diagnose(kTagIgnored, tagged_.path, "primaries", tags.primaries, request.metric,
                       hdr_display ? "BT.2020" : "sRGB"));
    if (is_far_from_gamma(tags.transfer))
      report_(diagnose(kTagIgnored, tagged_.path, "transfer", tags.transfer, request.metric, "sRGB"));
  }

  void check_matrix(const FeatureRequest& request, const std::string& option, std::string_view family) const {
    if (!rendition_.colour.matrix.empty() && family != family_)
      contradict(request, option, "the matrix " + rendition_.colour.matrix);
  }

  void check_range(const FeatureRequest& request, const std::string& option, bool full) const {
    if (rendition_.colour.range != video::Range::kUnknown && full != full_range_)
      contradict(request, option, fmt::format("{} range", name_of(rendition_.colour.range)));
  }

  void contradict(const FeatureRequest& request, const std::string& option, const std::string& tag) const {
    report_(diagnose(kOptionContradictsTag, reference_.path, tag, request.metric, option,
                     request.options.at(option)));
  }

  bool as_is_;
  const WarningSink& report_;
  const video::SourceInfo& reference_;
  const Rendition& rendition_;
  // This is the video whose transfer tag applies to the pair.
  const video::SourceInfo& tagged_;
  std::string family_;
  bool full_range_;
};

}  // namespace

std::vector<FeatureRequest> with_viewing_options(const Settings& settings, const video::VideoPair& videos,
                                                 const Rendition& rendition, const WarningSink& report) {
  const Viewing viewing(settings, videos.reference(), rendition, report);
  std::vector<FeatureRequest> requests = settings.features;
  for (FeatureRequest& request : requests) {
    if (is_for_sdr(request)) viewing.describe_coding(request);
    if (!is_cvvdp(request)) continue;
    viewing.describe_display(request);
    add_frame_rate(request.options, videos, report);
  }
  return requests;
}

std::string_view first_display_metric(const Settings& settings) {
  for (const FeatureRequest& request : settings.features) {
    if (is_for_sdr(request) || is_cvvdp(request)) return request.metric;
  }
  return {};
}

int least_depth_of_rgb(const Settings& settings) {
  constexpr int kDeepestForPsnrHvs = 12;
  if (first_display_metric(settings).empty()) return 8;
  const auto is_psnr_hvs = [](const FeatureRequest& request) {
    return request.metric.starts_with("psnr_hvs");
  };
  return std::ranges::any_of(settings.features, is_psnr_hvs) ? kDeepestForPsnrHvs : 16;
}

}  // namespace lockstep::job
