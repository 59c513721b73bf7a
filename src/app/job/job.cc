#include "app/job/job.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <mutex>
#include <set>

#include "app/job/group_run.h"
#include "app/job/hdr.h"
#include "app/job/models.h"
#include "core/fail.h"
#include "core/thread_pool.h"
#include "video/read/variants.h"

namespace lockstep::job {

struct Job::State {
  void report(size_t rendition, const Diagnostic& diagnostic) {
    const std::scoped_lock lock(mutex);
    if (renditions[rendition].add(diagnostic) && said.insert(diagnostic.message).second)
      hooks.report(diagnostic);
  }

  void report_to_all(const Diagnostic& diagnostic) {
    for (size_t i = 0; i < renditions.size(); ++i) report(i, diagnostic);
  }

  void open();
  void choose_models(const std::vector<Model>& loaded);
  void describe(size_t index);
  void form_groups();
  DeviceHandle select_device();
  void plan(video::Group& group, const DeviceHandle& device);
  std::optional<uint64_t> expected_pairs() const;
  void score(const Observer& observer, Outcome& outcome);

  Settings settings;
  Hooks hooks;
  unsigned threads = 0;
  std::set<std::string, std::less<>> said;
  std::vector<Rendition> renditions;
  std::vector<WarningSink> sinks;  // by rendition
  std::vector<int> least_depths;
  std::vector<std::array<ColourSpace, 2>> colours;  // by rendition, if a model converts
  std::optional<video::Inputs> inputs;
  std::vector<video::Group> groups;

  std::recursive_mutex mutex;  // held for all but reading
  std::deque<GroupRun> runs;
};

void Job::State::open() {
  // A mistake in the requests should not wait for a pipe's writer.
  const std::vector<Model> loaded = load_models(settings.models);
  gather_features(loaded, settings.features);

  std::vector<Diagnostic> about_playlists;
  settings.input = video::expand_variants(settings.input,
                                          [&](const Diagnostic& note) { about_playlists.push_back(note); });
  renditions.resize(settings.input.distorted.size());
  for (size_t i = 0; i < renditions.size(); ++i) sinks.emplace_back(std::bind_front(&State::report, this, i));
  for (const Diagnostic& note : about_playlists) report_to_all(note);

  inputs.emplace(settings.input, sinks, threads);
  inputs->correct_transfers(settings.colours[0].transfer, settings.colours[1].transfer);
  choose_models(loaded);
  for (size_t i = 0; i < renditions.size(); ++i) describe(i);
  form_groups();
  const DeviceHandle device = select_device();
  for (video::Group& group : groups) plan(group, device);
}

void Job::State::choose_models(const std::vector<Model>& loaded) {
  std::vector<video::SourceInfo> videos{inputs->reference()};
  for (size_t i = 0; i < renditions.size(); ++i) videos.push_back(inputs->distorted(i));
  for (size_t i = 0; i < renditions.size(); ++i) {
    Rendition& rendition = renditions[i];
    rendition.video = videos[i + 1];
    rendition.name = rendition_name(rendition.video.path);
    assign_models(rendition, settings, loaded, videos, sinks[i]);
    for (const Model& model : rendition.models)
      settings.input.keep_colours |= model.conversion_target().has_value();
  }
  if (settings.input.keep_colours) inputs->keep_colours();
}

void Job::State::describe(size_t index) {
  Rendition& rendition = renditions[index];
  const video::SourceInfo& reference = inputs->reference();
  const bool decoded =
      reference.kind == video::Kind::kDecoded || rendition.video.kind == video::Kind::kDecoded;
  least_depths.push_back(decoded ? least_depth(rendition.models) : 8);
  const video::Match& match = inputs->match(index, least_depths.back());
  rendition.format = match.format();
  rendition.colour = match.colour;
  if (decoded && !settings.input.keep_colours) describe_encode(rendition, match.distorted, sinks[index]);
  rendition.features = gather_features(rendition.models, settings.features);
  if (settings.input.keep_colours) {
    colours.push_back(source_colours(settings, reference, rendition.video, match));
    check_hdr_model(settings, reference, rendition);
  } else {
    check_sdr_models(settings, reference, rendition, sinks[index]);
  }
}

void Job::State::form_groups() {
  for (size_t i = 0; i < renditions.size(); ++i) {
    const auto alike = std::ranges::find_if(groups, [&](const video::Group& group) {
      const size_t other = group.renditions.front();
      return std::ranges::equal(renditions[i].models, renditions[other].models, {}, &Model::inputs,
                                &Model::inputs) &&
             inputs->pair_alike(other, i);
    });
    (alike != groups.end() ? *alike : groups.emplace_back()).renditions.push_back(i);
  }
}

std::optional<uint64_t> Job::State::expected_pairs() const {
  uint64_t total = 0;
  for (size_t i = 0; i < renditions.size(); ++i) {
    const std::optional<uint64_t> pairs = inputs->expected_pairs(i);
    if (!pairs) return std::nullopt;
    total += *pairs - std::min<uint64_t>(*pairs, settings.chunk_start.value_or(0));
  }
  return total;
}

DeviceHandle Job::State::select_device() {
  const Rendition& first = renditions.front();
  const Workload workload = workload_of(settings, first.format, expected_pairs());
  const bool needs_cuda = settings.input.hardware_decoding == video::HardwareDecoding::kOn;
  const std::string_view named = first.features.named_backend();
  DeviceHandle device =
      hooks.select_device(named.empty() && needs_cuda ? "cuda" : named, first.features, first.format,
                          workload, std::bind_front(&State::report_to_all, this));
  if (needs_cuda && (!device || device_info(*device).backend != "cuda"))
    fail("--hwdec on needs the cuda back end");
  return device;
}

void Job::State::plan(video::Group& group, const DeviceHandle& device) {
  const Rendition& first = renditions[group.renditions.front()];
  std::vector<ColourSpace> group_colours;
  if (!colours.empty()) {
    group_colours.push_back(colours[group.renditions.front()][0]);
    for (const size_t index : group.renditions) group_colours.push_back(colours[index][1]);
  }
  const Plan plan(first.features, first.format,
                  {.device = device,
                   .distorted = static_cast<int>(group.renditions.size()),
                   .subsample = settings.subsample,
                   .cpumask = settings.cpumask,
                   .warn =
                       [&](const Diagnostic& diagnostic) {
                         for (const size_t index : group.renditions) report(index, diagnostic);
                       },
                   .colours = group_colours,
                   .open_backend = hooks.open_backend});
  for (const size_t index : group.renditions) assign_plan(renditions[index], plan, settings, sinks[index]);
  const auto placed = [&](std::string_view backend) {
    return std::ranges::count(plan.placements(), backend, &Placement::backend);
  };
  const bool on_device = device && placed(device_info(*device).backend) > 0;
  const bool all_on_cuda = on_device && placed("cuda") == std::ssize(plan.placements());
  group.destination = {.chroma = plan.planes() > 1,
                       .device = on_device ? device : nullptr,
                       .decode_on_device = all_on_cuda && inputs->prefers_hardware_decoding()};
}

void Job::State::score(const Observer& observer, Outcome& outcome) {
  uint32_t first = UINT32_MAX;
  for (const video::Group& group : groups) {
    const std::scoped_lock lock(mutex);
    runs.emplace_back(renditions, group.renditions, settings, threads, observer);
    first = std::min(first, first_pair(renditions[group.renditions.front()].plan.value(), settings));
  }
  const std::optional<uint64_t> expected = expected_pairs();
  const auto stopped = [&] { return outcome.stopped = observer.should_stop && observer.should_stop(); };
  video::PairReader reader(*inputs, groups, first);
  while (!stopped()) {
    // What stops the job may have ended a pipe's writer too, and that end is not the video's.
    std::optional<video::Pairs> pairs;
    try {
      pairs = reader.next();
    } catch (const Error&) {
      if (!stopped()) throw;
    }
    if (!pairs || stopped()) break;
    const std::scoped_lock lock(mutex);
    outcome.pairs += runs[pairs->group].push(*pairs, reader);
    if (observer.on_progress) observer.on_progress(outcome.pairs, expected);
  }
}

Job::Job(Settings settings, Hooks hooks) : state_(std::make_unique<State>()) {
  state_->threads = settings.threads.value_or(usable_cores());
  state_->settings = std::move(settings);
  state_->hooks = std::move(hooks);
  state_->open();
}

Job::~Job() = default;

Outcome Job::run(const Observer& observer) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  Outcome outcome;
  const auto end_runs = [](State* state) {
    const std::scoped_lock lock(state->mutex);
    state->runs.clear();
  };
  const std::unique_ptr<State, decltype(end_runs)> running(state_.get());
  state_->score(observer, outcome);
  settle();
  outcome.seconds = std::chrono::duration<double>(Clock::now() - start).count();

  const std::scoped_lock lock(state_->mutex);
  for (Rendition& rendition : state_->renditions) {
    if (settings().predict && !settings().chunk_start && rendition.frames > 0)
      rendition.summarise(settings().subsample);
  }
  return outcome;
}

void Job::settle() {
  const std::scoped_lock lock(state_->mutex);
  for (GroupRun& run : state_->runs) run.settle();
}

const Settings& Job::settings() const { return state_->settings; }
const video::SourceInfo& Job::reference() const { return state_->inputs->reference(); }
std::span<const Rendition> Job::renditions() const { return state_->renditions; }

bool Job::fetch(size_t rendition, std::span<const uint32_t> frames, const PairVisitor& visit) const {
  const video::SourceInfo& video = state_->renditions.at(rendition).video;
  if (!reference().seekable || !video.seekable) return false;
  if (frames.empty()) return true;
  video::InputSettings alone = settings().input;
  alone.distorted = {video.path};
  video::Inputs inputs(alone, {ignore_warning}, state_->threads);
  inputs.correct_transfers(settings().colours[0].transfer, settings().colours[1].transfer);
  inputs.match(0, state_->least_depths.at(rendition));
  video::PairReader reader(inputs, {video::Group{{0}}}, frames.front(), video::Access::kScattered);
  for (const uint32_t frame : frames) {
    reader.advance_to(frame);
    const std::optional<video::Pairs> pairs = reader.next();
    if (pairs && pairs->reference) visit(frame, pairs->reference, pairs->distorted.front());
  }
  return true;
}

Workload workload_of(const Settings& settings, const Format& format, std::optional<uint64_t> pairs) {
  Workload workload{.threads = std::clamp(settings.threads.value_or(usable_cores()), 1U, usable_cores())};
  if (!pairs) return workload;
  // Any count beyond the limit on frames means a long job, and could overflow.
  const uint64_t scored = std::min(*pairs / std::max(settings.subsample, 1U), video::kMaxFrames);
  workload.samples = static_cast<int64_t>(scored) * format.width * format.height;
  return workload;
}

}  // namespace lockstep::job
