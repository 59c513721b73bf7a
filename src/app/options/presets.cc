#include "app/options/presets.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "core/usage_error.h"

namespace lockstep::options {
namespace {

void add_model_and_neg(Arguments& arguments, std::string_view version) {
  arguments.models.push_back(parse_model(fmt::format("version={}:name=vmaf", version)));
  arguments.models.push_back(parse_model(fmt::format("version={}neg:name=vmaf_neg", version)));
}

void add_features(Arguments& arguments, const std::string& preset,
                  std::initializer_list<std::string_view> features) {
  for (const std::string_view text : features)
    arguments.features.emplace_back(parse_feature(text)).preset = preset;
}

}  // namespace

void apply_aom_ctc(Arguments& arguments, std::string_view version) {
  constexpr std::array<std::string_view, 7> kVersions{"v1.0", "v2.0", "v3.0", "v4.0", "v5.0", "v6.0", "v7.0"};
  if (std::ranges::count(kVersions, version) == 0) {
    fail_usage("must be one of {}, not \"{}\"", fmt::join(kVersions, ", "), version);
  }
  const std::string preset = fmt::format("--aom_ctc {}", version);
  add_model_and_neg(arguments, "vmaf_v0.6.1");
  add_features(
      arguments, preset,
      {"psnr=reduced_hbd_peak=true:enable_apsnr=true:min_sse=0.5", "ciede",
       "float_ssim=enable_db=true:clip_db=true", "float_ms_ssim=enable_db=true:clip_db=true", "psnr_hvs"});
  if (version >= "v3.0") add_features(arguments, preset, {"cambi"});
  if (version >= "v6.0") arguments.input.widen_by_shift_only = true;
  if (version >= "v7.0") {
    std::ranges::find(arguments.features, "float_ssim", &FeatureRequest::metric)->options = {
        {"scale", "1"}, {"enable_db", "true"}, {"clip_db", "true"}};
  }
}

void apply_nflx_ctc(Arguments& arguments, std::string_view version) {
  if (version != "v1.0") fail_usage("must be v1.0, not \"{}\"", version);
  add_model_and_neg(arguments, "vmaf_4k_v0.6.1");
  add_features(
      arguments, "--nflx_ctc v1.0",
      {"psnr=enable_chroma=true:enable_apsnr=true", "float_ssim=enable_db=true:clip_db=true", "cambi"});
}

}  // namespace lockstep::options
