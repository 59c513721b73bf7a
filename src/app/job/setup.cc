#include "app/job/setup.h"

#include <algorithm>

#include "app/job/colours.h"
#include "app/job/models.h"
#include "app/job/viewing.h"
#include "core/fail.h"
#include "core/thread_pool.h"

namespace lockstep::job {
namespace {

Workload workload_of(const Settings& settings, unsigned threads, const Format& format,
                     std::optional<uint64_t> pairs) {
  Workload workload{.threads = threads > 1 ? std::min(threads, usable_cores()) : 1};
  if (!pairs) return workload;
  // The count is capped so that it cannot overflow. Anything beyond the cap is a long job anyway.
  const uint64_t scored = std::min(*pairs / std::max(settings.subsample, 1U), video::kMaxFrames);
  workload.samples = static_cast<int64_t>(scored) * format.width * format.height;
  return workload;
}

// True if libvmaf could read both videos, which means uncompressed YUV. Such videos reach the models as they
// do in libvmaf, so that they get its scores.
bool suit_libvmaf(const video::SourceInfo& reference, const video::SourceInfo& distorted) {
  const auto suits = [](const video::SourceInfo& video) {
    return video.kind != video::Kind::kDecoded && !video.rgb;
  };
  return suits(reference) && suits(distorted);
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
  const bool deepened = !suit_libvmaf(inputs_.reference().info(), renditions_[rendition].video);
  video::MatchRequest request{.least_depth = deepened ? least_depth(renditions_[rendition].models) : 8,
                              .reference = corrected_tags(settings_.colours[0]),
                              .distorted = corrected_tags(settings_.colours[1])};
  if (inputs_.reference().info().rgb || renditions_[rendition].video.rgb)
    request.least_depth = std::max(request.least_depth, least_depth_of_rgb(settings_));
  if (!settings_.known_matches.empty()) request.known = settings_.known_matches.at(rendition);
  return request;
}

WarningSink Setup::remembering_sink(size_t index) {
  return [this, index](const Diagnostic& diagnostic) {
    described_[index].reported.push_back(diagnostic);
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
  if (!suit_libvmaf(videos.reference(), videos.distorted()) && !settings_.input.keep_colours)
    describe_encode(rendition, conversions.distorted, report);
  rendition.features =
      gather_features(rendition.models, with_viewing_options(settings_, videos, rendition, report));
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
  for (const Diagnostic& outdated : std::exchange(described.reported, {}))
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
  const Workload workload = workload_of(settings_, inputs_.threads(), first.format, expected_pairs());
  const bool needs_decoders = settings_.input.hardware_decoding == video::HardwareDecoding::kOn;
  const std::string_view named = first.features.named_backend();
  const auto report_to_all = [this](const Diagnostic& diagnostic) {
    for (size_t i = 0; i < renditions_.size(); ++i) inputs_.sink(i)(diagnostic);
  };
  constexpr int64_t kWorthAnIndex = int64_t{2000} * 1920 * 1080;
  const video::InputSettings& input = settings_.input;
  if (workload.samples > kWorthAnIndex && input.hardware_decoding != video::HardwareDecoding::kOff &&
      input.sessions != 1)
    early_index_.emplace(inputs_);
  const DeviceHandle device = hooks_.select_device(named.empty() && needs_decoders ? "cuda" : named,
                                                   first.features, first.format, workload, report_to_all);
  units_.push_back(open_unit(device, inputs_, hooks_.backend_is_named, report_to_all));
  if (!units_.front().decoders) early_index_.reset();
  if (!device) return;
  for (const DeviceHandle& further : hooks_.further_devices(device))
    units_.push_back(open_unit(further, inputs_, hooks_.backend_is_named, report_to_all));
}

Plan Setup::make_plan(std::span<const size_t> members) const {
  const Rendition& first = renditions_[members.front()];
  std::vector<ColourSpace> colours;
  if (settings_.input.keep_colours) {
    colours.push_back(described_[members.front()].colours[0]);
    for (const size_t index : members) colours.push_back(described_[index].colours[1]);
  }
  return {first.features,
          first.format,
          {.device = units_.front().device,
           .distorted = static_cast<int>(members.size()),
           .subsample = settings_.subsample,
           .cpumask = settings_.cpumask,
           .warn = inputs_.sink_of_all({members.begin(), members.end()}),
           .colours = colours,
           .open_backend = hooks_.open_backend}};
}

void Setup::plan_alone(size_t index) {
  assign_plan(renditions_[index], make_plan({&index, 1}), settings_, remembering_sink(index));
}

video::Destination Setup::destination_for(size_t rendition) const {
  return plan_group({rendition}, /*groups=*/1).destination;
}

Setup::PlannedGroup Setup::plan_group(const std::vector<size_t>& members, size_t groups) const {
  std::vector<Plan> plans;
  SessionRequest request{.settings = settings_, .threads = inputs_.threads(), .groups = groups};
  for (const size_t index : members) {
    plans.push_back(renditions_[index].plan.value());
    request.pairs.push_back(&matcher_->videos(index));
  }
  PlannedGroup group{{members}, LadderPlan(plans, members.size() > 1 ? make_plan(members) : plans.front())};
  group.destination = destination_on(units_.front(), group.plan.plan(), settings_);
  group.sessions = plan_sessions(units_, group.plan, request);
  group.destination.sessions = std::max<unsigned>(
      std::ranges::count_if(group.sessions,
                            [&](const video::SessionPlan& session) {
                              return session.destination.device == group.destination.device &&
                                     session.destination.decoders == group.destination.decoders;
                            }),
      1);
  return group;
}

std::vector<Setup::PlannedGroup> Setup::form_groups(std::span<const size_t> renditions) const {
  const auto alike = [&](size_t one, size_t other) {
    const Rendition& ours = renditions_[one];
    const Rendition& theirs = renditions_[other];
    // A model that converts the pictures does so for the whole group.
    return ours.features.conversion_target() == theirs.features.conversion_target() &&
           ours.colour == theirs.colour &&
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
  groups.reserve(sets.size());
  for (const std::vector<size_t>& members : sets) groups.push_back(plan_group(members, sets.size()));
  // Sessions are dropped if no group has more than one. For a single group that gains nothing over a plain
  // reader, and several groups would each decode the reference again.
  const auto has_one_at_most = [](const PlannedGroup& group) { return group.sessions.size() <= 1; };
  const auto has_none = [](const PlannedGroup& group) { return group.sessions.empty(); };
  if (std::ranges::all_of(groups, has_one_at_most) || std::ranges::any_of(groups, has_none)) {
    for (PlannedGroup& group : groups) group.sessions.clear();
  }
  return groups;
}

}  // namespace lockstep::job
