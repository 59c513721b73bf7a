#include "app/job/setup.h"

#include <algorithm>

#include "app/job/colours.h"
#include "app/job/models.h"
#include "core/fail.h"
#include "core/thread_pool.h"

namespace lockstep::job {
namespace {

Workload workload_of(const Settings& settings, const Format& format, std::optional<uint64_t> pairs) {
  Workload workload{.threads = std::clamp(settings.threads.value_or(usable_cores()), 1U, usable_cores())};
  if (!pairs) return workload;
  // Any count beyond the limit on frames means a long job, and could overflow.
  const uint64_t scored = std::min(*pairs / std::max(settings.subsample, 1U), video::kMaxFrames);
  workload.samples = static_cast<int64_t>(scored) * format.width * format.height;
  return workload;
}

}  // namespace

Setup::Setup(Settings& settings, const Hooks& hooks, const std::vector<Model>& loaded, video::Inputs& inputs,
             std::span<Rendition> renditions)
    : settings_(settings),
      hooks_(hooks),
      inputs_(inputs),
      renditions_(renditions),
      described_(renditions.size()) {
  choose_models(loaded);
  std::vector<video::MatchRequest> requests;
  requests.reserve(renditions.size());
  for (size_t i = 0; i < renditions.size(); ++i) requests.push_back(match_request(i));
  matcher_.emplace(inputs, requests);
  for (size_t i = 0; i < renditions.size(); ++i) describe(i);
  select_device();
  for (size_t i = 0; i < renditions.size(); ++i) plan_alone(i);
}

void Setup::choose_models(const std::vector<Model>& loaded) {
  std::vector<video::SourceInfo> videos;
  for (size_t i = 0; i <= renditions_.size(); ++i) {
    video::Video& video = i == 0 ? inputs_.reference() : inputs_.distorted(i - 1);
    const std::string& transfer = settings_.colours.at(i == 0 ? 0 : 1).transfer;
    if (!transfer.empty()) video.correct_transfer(transfer);
    videos.push_back(video.info());
  }
  for (size_t i = 0; i < renditions_.size(); ++i) {
    Rendition& rendition = renditions_[i];
    rendition.video = videos[i + 1];
    rendition.name = rendition_name(rendition.video.path);
    assign_models(rendition, settings_, loaded, videos, inputs_.sink(i));
    described_[i].models = rendition.models;
    for (const Model& model : rendition.models)
      settings_.input.keep_colours |= model.conversion_target().has_value();
  }
  if (settings_.input.keep_colours) inputs_.keep_colours();
}

video::MatchRequest Setup::match_request(size_t rendition) const {
  const bool decoded = inputs_.reference().info().kind == video::Kind::kDecoded ||
                       renditions_[rendition].video.kind == video::Kind::kDecoded;
  video::MatchRequest request{.least_depth = decoded ? least_depth(renditions_[rendition].models) : 8,
                              .reference = corrected_tags(settings_.colours[0]),
                              .distorted = corrected_tags(settings_.colours[1])};
  if (!settings_.known_matches.empty()) request.known = settings_.known_matches.at(rendition);
  return request;
}

WarningSink Setup::remembering_sink(size_t index) {
  return [this, index](const Diagnostic& diagnostic) {
    described_[index].said.push_back(diagnostic);
    inputs_.sink(index)(diagnostic);
  };
}

void Setup::describe(size_t index) {
  Rendition& rendition = renditions_[index];
  Described& described = described_[index];
  const video::VideoPair& videos = matcher_->videos(index);
  const video::Conversions& conversions = described.conversions = videos.conversions;
  const WarningSink report = remembering_sink(index);
  for (const video::Finding& finding : videos.match.findings) {
    if (finding.span.frames == 0) report(finding.diagnostic);
  }
  std::ranges::for_each(conversions.notes, report);
  rendition.format = conversions.format();
  rendition.colour = conversions.colour;
  rendition.models = described.models;
  if (!videos.uncompressed() && !settings_.input.keep_colours)
    describe_encode(rendition, conversions.distorted, report);
  rendition.features =
      gather_features(rendition.models, with_colour_options(settings_, videos.reference(), rendition));
  if (settings_.input.keep_colours) {
    described.colours = source_colours(settings_, videos.reference(), rendition.video, conversions);
    check_hdr_model(settings_, videos.reference(), rendition);
  } else {
    warn_of_sdr_models(videos.reference(), rendition, report);
  }
}

bool Setup::refresh(size_t rendition) {
  Described& described = described_.at(rendition);
  if (described.conversions == matcher_->videos(rendition).conversions) return false;
  for (const Diagnostic& outdated : std::exchange(described.said, {}))
    std::erase(renditions_[rendition].diagnostics, outdated);
  describe(rendition);
  plan_alone(rendition);
  return true;
}

std::optional<uint64_t> Setup::expected_pairs() const {
  uint64_t total = 0;
  for (size_t i = 0; i < renditions_.size(); ++i) {
    const std::optional<uint64_t> pairs = matcher_->videos(i).expected_pairs();
    if (!pairs) return std::nullopt;
    total += *pairs - std::min<uint64_t>(*pairs, settings_.chunk_start.value_or(0));
  }
  return total;
}

void Setup::select_device() {
  const Rendition& first = renditions_.front();
  const Workload workload = workload_of(settings_, first.format, expected_pairs());
  const bool needs_cuda = settings_.input.hardware_decoding == video::HardwareDecoding::kOn;
  const std::string_view named = first.features.named_backend();
  const auto tell_all = [this](const Diagnostic& diagnostic) {
    for (size_t i = 0; i < renditions_.size(); ++i) inputs_.sink(i)(diagnostic);
  };
  device_ = hooks_.select_device(named.empty() && needs_cuda ? "cuda" : named, first.features, first.format,
                                 workload, tell_all);
  if (needs_cuda && (!device_ || device_info(*device_).backend != "cuda"))
    fail("--hwdec on needs the cuda back end");
}

Plan Setup::make_plan(std::span<const size_t> members) const {
  const Rendition& first = renditions_[members.front()];
  std::vector<ColourSpace> colours;
  if (settings_.input.keep_colours) {
    colours.push_back(described_[members.front()].colours[0]);
    for (const size_t index : members) colours.push_back(described_[index].colours[1]);
  }
  const auto tell_members =
      [this, listeners = std::vector(members.begin(), members.end())](const Diagnostic& diagnostic) {
        for (const size_t index : listeners) inputs_.sink(index)(diagnostic);
      };
  return {first.features,
          first.format,
          {.device = device_,
           .distorted = static_cast<int>(members.size()),
           .subsample = settings_.subsample,
           .cpumask = settings_.cpumask,
           .warn = tell_members,
           .colours = colours,
           .open_backend = hooks_.open_backend}};
}

void Setup::plan_alone(size_t index) {
  assign_plan(renditions_[index], make_plan({&index, 1}), settings_, remembering_sink(index));
}

video::Destination Setup::destination_for(const Plan& plan) const {
  const auto placed = [&](std::string_view backend) {
    return std::ranges::count(plan.placements(), backend, &Placement::backend);
  };
  const bool on_device = device_ && placed(device_info(*device_).backend) > 0;
  const bool all_on_cuda = on_device && placed("cuda") == std::ssize(plan.placements());
  return {
      .chroma = plan.planes() > 1,
      .device = on_device ? device_ : nullptr,
      .decode_on_device = all_on_cuda && settings_.input.hardware_decoding != video::HardwareDecoding::kOff};
}

std::vector<Setup::PlannedGroup> Setup::form_groups(std::span<const size_t> renditions) const {
  const auto alike = [&](size_t one, size_t other) {
    return std::ranges::equal(renditions_[one].models, renditions_[other].models, {}, &Model::inputs,
                              &Model::inputs) &&
           renditions_[one].colour == renditions_[other].colour &&
           video::share_reference(matcher_->videos(one), matcher_->videos(other));
  };
  std::vector<std::vector<size_t>> sets;
  for (const size_t index : renditions) {
    const auto found = std::ranges::find_if(sets, [&](const std::vector<size_t>& members) {
      return std::ranges::all_of(members, std::bind_front(alike, index));
    });
    (found != sets.end() ? *found : sets.emplace_back()).push_back(index);
  }
  std::vector<PlannedGroup> groups;
  for (const std::vector<size_t>& members : sets) {
    const Plan plan = members.size() > 1 ? make_plan(members) : renditions_[members.front()].plan.value();
    groups.push_back({{members, destination_for(plan)}, plan});
  }
  return groups;
}

}  // namespace lockstep::job
