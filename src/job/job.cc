#include "job/job.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <filesystem>
#include <mutex>
#include <set>

#include "core/fail.h"
#include "core/thread_pool.h"
#include "engine/steps.h"
#include "input/pair_reader.h"
#include "job/models.h"
#include "lockstep/scorer.h"

namespace lockstep::job {

struct Job::State {
  WarningSink sink(size_t rendition, std::vector<std::string> Rendition::*list, const WarningSink& out) {
    return [this, rendition, list, &out](std::string_view text) {
      std::vector<std::string>& kept = renditions[rendition].*list;
      if (std::ranges::count(kept, text) == 0) kept.emplace_back(text);
      if (said.emplace(text).second) out(text);
    };
  }

  input::InputSettings alone(size_t rendition) const {
    input::InputSettings one = settings.input;
    one.distorted = {settings.input.distorted[rendition]};
    return one;
  }

  Settings settings;
  Hooks hooks;
  unsigned threads = 0;
  std::set<std::string, std::less<>> said;
  std::vector<Rendition> renditions;
  std::deque<input::Inputs> inputs;
  std::mutex scoring;
  std::function<void()> settle;
};

Job::Job(Settings settings, Hooks hooks) : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.settings = std::move(settings);
  state.hooks = std::move(hooks);
  const Settings& asked = state.settings;
  state.threads = asked.threads.value_or(usable_cores());
  state.renditions.resize(asked.input.distorted.size());
  for (size_t i = 0; i < state.renditions.size(); ++i) {
    Rendition& rendition = state.renditions[i];
    const WarningSink warn = state.sink(i, &Rendition::warnings, state.hooks.warn);
    rendition.models = load_models(asked.models, warn);
    for (const ModelRequest& request : asked.models) rendition.model_labels.push_back(request.label());
    const Features features = gather_features(rendition.models, asked.features, warn);
    const input::Inputs& inputs = state.inputs.emplace_back(
        state.alone(i), warn, state.sink(i, &Rendition::conversions, state.hooks.announce));
    rendition.video = inputs.stored(1);
    rendition.name = rendition_name(rendition.video.path);
    rendition.format = inputs.format();
    Workload workload{.threads = std::clamp(state.threads, 1U, usable_cores())};
    if (const std::optional<uint64_t> pairs = inputs.expected_pairs()) {
      workload.samples = static_cast<int64_t>(*pairs / std::max(asked.subsample, 1U)) *
                         rendition.format.width * rendition.format.height;
    }
    rendition.colour = inputs.stored(0).colour;
    rendition.plan.emplace(
        features, rendition.format,
        PlanSettings{.device = state.hooks.select_device(features.named_backend(), workload),
                     .subsample = asked.subsample,
                     .cpumask = asked.cpumask,
                     .warn = warn,
                     .open_backend = state.hooks.open_backend});
    rendition.placements = rendition.plan->placements();
  }
}

Job::~Job() = default;

Outcome Job::run(const Observer& observer) {
  using Clock = std::chrono::steady_clock;
  State& state = *state_;
  const Clock::time_point start = Clock::now();
  Outcome outcome;
  std::optional<uint64_t> expected = state.inputs.front().expected_pairs();
  if (expected) *expected *= state.renditions.size();
  for (size_t i = 0; i < state.renditions.size() && !outcome.stopped; ++i) {
    Rendition& rendition = state.renditions[i];
    const Plan& plan = *rendition.plan;
    uint32_t summed = 0;
    Scorer scorer(
        plan, rendition.table,
        {.threads = state.threads,
         .on_sums = [&](uint32_t index, std::span<const std::byte> /*sums*/) { summed = index + 1; }});
    std::vector<Predictor> predictors;
    for (const Model& model : rendition.models) {
      if (state.settings.predict) predictors.emplace_back(model, rendition.table, rendition.format);
    }
    const auto finish_frames = [&](uint32_t undecided) {
      while (rendition.frames + undecided < summed) {
        const uint32_t frame = rendition.frames++;
        if (!plan.steps().keeps(frame)) continue;
        for (Predictor& predictor : predictors) predictor.score(frame);
        if (observer.on_frame) observer.on_frame(i, frame);
      }
    };
    input::PairReader reader(state.inputs[i], scorer.pictures(), state.threads);
    const auto set_settle = [&](std::function<void()> settle) {
      const std::scoped_lock lock(state.scoring);
      state.settle = std::move(settle);
    };
    const std::shared_ptr<void> unset(nullptr, [&](void*) { set_settle(nullptr); });
    set_settle([&] {
      scorer.wait_for(UINT32_MAX);
      finish_frames(plan.steps().lookahead);
    });
    while (true) {
      outcome.stopped = observer.should_stop && observer.should_stop();
      const std::optional<input::Pair> pair = outcome.stopped ? std::nullopt : reader.next();
      if (!pair) break;
      const std::scoped_lock lock(state.scoring);
      if (const std::optional<double> rate = rendition.video.frame_rate)
        rendition.times.push_back((pair->index + state.settings.input.skip_distorted) / *rate);
      if (observer.on_pair) observer.on_pair(i, pair->index, pair->reference, pair->distorted);
      scorer.push(pair->index, pair->reference, pair->distorted);
      finish_frames(plan.steps().lookahead);
      ++outcome.pairs;
      if (observer.on_progress) observer.on_progress(outcome.pairs, expected);
    }
    set_settle(nullptr);
    scorer.flush();
    finish_frames(outcome.stopped ? plan.steps().lookahead : 0);
    if (const auto& lengths = reader.unequal_lengths())
      rendition.ended_early = fmt::format("\"{}\" ended before \"{}\".", lengths->shorter, lengths->longer);
    if (state.settings.predict && rendition.frames > 0)
      rendition.summaries = predict(rendition.models, rendition.table, range(rendition), rendition.format);
  }
  outcome.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return outcome;
}

void Job::settle() {
  const std::scoped_lock lock(state_->scoring);
  if (state_->settle) state_->settle();
}

const Settings& Job::settings() const { return state_->settings; }
const input::SourceInfo& Job::reference() const { return state_->inputs.front().stored(0); }
std::span<const Rendition> Job::renditions() const { return state_->renditions; }

FrameRange Job::range(const Rendition& rendition) const {
  return {.first = 0, .last = rendition.frames - 1, .subsample = state_->settings.subsample};
}

bool Job::fetch(size_t rendition, std::span<const uint32_t> frames, const PairVisitor& visit) const {
  if (!reference().most_frames || !state_->renditions.at(rendition).video.most_frames) return false;
  for (const uint32_t frame : frames) {
    input::InputSettings settings = state_->alone(rendition);
    settings.skip_reference += frame;
    settings.skip_distorted += frame;
    settings.max_pairs = 1;
    input::Inputs inputs(settings, ignore_warning, ignore_warning);
    input::PairReader reader(inputs, PicturePool(inputs.format(), inputs.format().planes()), 0);
    if (const std::optional<input::Pair> pair = reader.next()) visit(frame, pair->reference, pair->distorted);
  }
  return true;
}

std::string rendition_name(const std::string& path) {
  return input::names_standard_input(path) ? "stdin" : std::filesystem::path(path).stem().string();
}

}  // namespace lockstep::job
