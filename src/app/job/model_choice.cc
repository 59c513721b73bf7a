#include "app/job/model_choice.h"

#include <algorithm>
#include <functional>

#include "app/job/messages.h"
#include "app/job/viewing.h"
#include "core/fail.h"

namespace lockstep::job {
namespace {

constexpr std::string_view kSdrFamily = "vmaf_v1.0.16";
constexpr std::string_view kHdrFamily = "hdr_vmaf_v1.1.8";

std::string version_for(std::string_view family, bool ultra_hd, bool high_rate) {
  return fmt::format("{}_{}{}", family, high_rate ? "hfr_" : "", ultra_hd ? "1d5h_2160" : "3d0h");
}

std::string choose_in(std::string_view family, std::string_view reason, const video::SourceInfo& reference,
                      const video::SourceInfo& distorted, const video::InputSettings& settings,
                      Diagnostic& note) {
  // These thresholds lie between the sizes, and between the rates, that the models were made for.
  constexpr int64_t kMostHdSamples = int64_t{2560} * 1600;
  constexpr double kMostOrdinaryRate = 40;
  const video::Size size =
      settings.display.value_or(video::Size{reference.format.width, reference.format.height});
  std::optional<double> rate = distorted.frame_rate ? distorted.frame_rate : reference.frame_rate;
  if (settings.deinterlace && distorted.scan == video::Scan::kInterlaced)
    rate = std::max(rate, reference.frame_rate);
  std::string version = version_for(family, int64_t{size.width} * size.height > kMostHdSamples,
                                    rate.value_or(0) > kMostOrdinaryRate);
  note = diagnose(kModelChosen, reason, version, size.width, size.height,
                  rate ? fmt::format("{:.5g} fps", *rate) : "an unknown frame rate, taken as ordinary");
  return version;
}

}  // namespace

std::vector<std::string> possible_versions(const ModelRequest& request) {
  std::vector<std::string> versions;
  const auto add_family = [&](std::string_view family) {
    for (const bool ultra_hd : {false, true}) {
      for (const bool high_rate : {false, true}) versions.push_back(version_for(family, ultra_hd, high_rate));
    }
  };
  if (request.version == kAutomaticModel) {
    add_family(kSdrFamily);
  } else if (!request.version.empty()) {
    versions.push_back(request.version);
  }
  if (request.version == kAutomaticModel || request.is_default) add_family(kHdrFamily);
  return versions;
}

std::vector<ModelRequest> choose_models(const Settings& settings, std::span<const video::SourceInfo> videos,
                                        const video::SourceInfo& distorted, const WarningSink& report) {
  const auto hdr =
      std::ranges::find_if(videos, [](const video::SourceInfo& video) { return video.colour.hdr(); });
  std::vector<ModelRequest> requests = settings.models;
  if (hdr != videos.end() && !first_display_metric(settings).empty() &&
      std::erase_if(requests, std::mem_fn(&ModelRequest::is_default)) > 0)
    report(diagnose(kDefaultModelLeftOut, hdr->path, first_display_metric(settings)));
  for (ModelRequest& request : requests) {
    const bool automatic = request.version == kAutomaticModel;
    if (!automatic && !(request.is_default && hdr != videos.end())) continue;
    Diagnostic note;
    if (hdr == videos.end()) {
      request.version = choose_in(kSdrFamily, "-m auto", videos.front(), distorted, settings.input, note);
    } else {
      if (!hdr->colour.pq()) fail(kNoModelForHlg, hdr->path);
      request.version = choose_in(kHdrFamily, "PQ video", videos.front(), distorted, settings.input, note);
      if (!model_available(request.version)) fail(kHdrModelMissing, hdr->path, request.version);
    }
    report(note);
  }
  return requests;
}

}  // namespace lockstep::job
