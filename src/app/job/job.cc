#include "app/job/job.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <mutex>

#include "app/job/findings.h"
#include "app/job/group_run.h"
#include "app/job/messages.h"
#include "app/job/models.h"
#include "app/job/setup.h"
#include "core/fail.h"
#include "core/thread_pool.h"
#include "core/usage_error.h"
#include "video/match/messages.h"
#include "video/read/open_videos.h"
#include "video/read/variants.h"

namespace lockstep::job {

using Clock = std::chrono::steady_clock;

namespace {

// Returns the distorted video's bitrate from one pair to another, both included, or 0 if it is unknown.
double bitrate_between(const video::VideoPair& videos, video::FramePair first, video::FramePair last) {
  const video::Deinterlacing deinterlacing = videos.recipe(video::Side::kDistorted).deinterlacing;
  try {
    return videos.video(video::Side::kDistorted)
        .bitrate(video::stored_frame(first.distorted, deinterlacing),
                 video::stored_frame(last.distorted, deinterlacing) + 1);
  } catch (const Error&) {
    // Counting reads a few packets beyond the last pair, and damage there must not fail a finished run.
    return 0;
  }
}

}  // namespace

struct Job::State {
  void report(size_t rendition, const Diagnostic& diagnostic) {
    const std::scoped_lock lock(mutex);
    // The note about indexing only explains a wait, so it is not stored with the result.
    const bool is_new = is(diagnostic, video::kIndexing) || renditions[rendition].add(diagnostic);
    if (is_new) report_once(diagnostic);
  }

  void open(std::vector<video::Video> videos);
  void anticipate();
  void start_reading();
  void follow_revisions();
  void release_held_frames();
  void count_bits(size_t index);
  bool piped();
  bool stopped() { return outcome.stopped = observer.should_stop && observer.should_stop(); }

  Settings settings;
  Hooks hooks;
  unsigned threads = 0;
  // Every rendition would repeat a message about the reference.
  WarningSink report_once =
      without_repeats([this](const Diagnostic& diagnostic) { hooks.report(diagnostic); });
  std::vector<Rendition> renditions;
  std::optional<video::Inputs> inputs;
  std::optional<Setup> setup;

  Observer observer;
  Outcome outcome;
  Clock::time_point start_time;
  std::optional<uint64_t> expected_pairs;
  bool revised = false;
  // This is one more than the highest index of a pair that was read.
  uint64_t pairs_read = 0;

  // The mutex is held for everything except reading the videos.
  std::recursive_mutex mutex;
  // There is one keeper for each rendition.
  std::deque<std::optional<ScoreKeeper>> keepers;
  std::optional<video::PairReader> reader;
  std::deque<GroupRun> runs;
  // This holds, for each group, the index of its first session in `outcome.sessions`.
  std::vector<size_t> first_sessions;
};

void Job::State::open(std::vector<video::Video> videos) {
  if (!settings.match_from.empty()) fail_usage(kMatchWithoutChunk);
  threads = settings.threads ? *settings.threads : usable_cores();

  // The requests are checked first, so that a mistake is reported without waiting for a pipe's writer.
  const std::vector<Model> loaded = load_models(settings.models);
  gather_features(loaded, settings.features);

  std::vector<Diagnostic> about_playlists;
  const bool all_supplied = videos.size() == 1 + settings.input.distorted.size();
  if (!all_supplied)
    settings.input = video::expand_variants(settings.input,
                                            [&](const Diagnostic& note) { about_playlists.push_back(note); });
  renditions.resize(settings.input.distorted.size());
  std::vector<WarningSink> sinks;
  for (size_t i = 0; i < renditions.size(); ++i) {
    sinks.emplace_back(std::bind_front(&State::report, this, i));
    std::ranges::for_each(about_playlists, sinks.back());
  }
  if (sinks.empty()) fail("there is no distorted video");
  if (!all_supplied) videos = video::open_videos(settings.input, threads, sinks.front(), std::move(videos));
  inputs.emplace(settings.input, std::move(videos), std::move(sinks), threads);
  setup.emplace(settings, hooks, loaded, *inputs, renditions);
}

bool Job::State::piped() {
  return !inputs->reference().info().seekable ||
         std::ranges::any_of(renditions,
                             [](const Rendition& rendition) { return !rendition.video.seekable; });
}

void Job::State::anticipate() {
  const video::Matcher::Plans plans{.starts_late = settings.chunk_start > 0,
                                    .irrevocable = static_cast<bool>(observer.on_frame)};
  for (size_t i = 0; i < renditions.size(); ++i)
    setup->matcher().anticipate(i, plans, setup->destination_for(i));
  for (size_t i = 0; i < renditions.size(); ++i) setup->refresh(i);
}

// Starts or restarts reading, with each rendition going on from the first frame that it lacks.
void Job::State::start_reading() {
  std::unique_lock lock(mutex);
  std::vector<size_t> unfinished;
  outcome.pairs = 0;
  outcome.sessions.clear();
  first_sessions.clear();
  for (size_t i = 0; i < renditions.size(); ++i) {
    if (!keepers[i]) keepers[i].emplace(renditions, i, settings, observer);
    if (!keepers[i]->ended()) unfinished.push_back(i);
    outcome.pairs += keepers[i]->next_frame() - settings.chunk_start.value_or(0);
  }
  std::vector<video::Group> groups;
  for (Setup::PlannedGroup& group : setup->form_groups(unfinished)) {
    std::vector<GroupRun::Member> members;
    members.reserve(group.renditions.size());
    for (const size_t index : group.renditions) members.push_back({index, &keepers[index].value()});
    const GroupRun& run = runs.emplace_back(group.plan, std::move(members), threads, observer);
    const uint64_t first = run.first_pair();
    // A pipe cannot seek, and its pairing depends on all earlier pairs.
    group.first_pair = piped() ? std::min(first, pairs_read) : first;
    group.first_scored = run.first_scored();
    group.destination.chroma |= observer.needs_chroma && group.sessions.empty();
    group.needs_pictures = [frames = observer.needs_pictures](uint64_t index) {
      return std::ranges::count(frames, index) > 0;
    };
    first_sessions.push_back(outcome.sessions.size());
    for (const video::SessionPlan& session : group.sessions)
      outcome.sessions.emplace_back(describe(session), 0);
    groups.push_back(group);
  }
  expected_pairs = setup->expected_pairs();
  lock.unlock();
  reader.emplace(setup->matcher(), std::move(groups));
}

// Restarts reading after a match has changed, keeping the sums of the pairs that are still valid.
void Job::State::follow_revisions() {
  {
    const std::scoped_lock lock(mutex);
    for (GroupRun& run : runs) run.wait();
    runs.clear();
    for (size_t i = 0; i < renditions.size(); ++i) {
      const std::optional<uint64_t> valid = reader->valid_pairs(i);
      const bool converted_anew = setup->refresh(i);
      if (!converted_anew && (!valid || keepers[i]->rewind(*valid))) continue;
      if (observer.on_frame && renditions[i].frames > 0)
        fail(kStreamedTooSoon, renditions[i].video.path, valid.value_or(0));
      keepers[i].reset();
    }
  }
  reader.reset();
  revised = true;
  start_reading();
}

// A decoder's running bitrate counts the packets that it has read ahead or sought through, and lacks those
// that it has skipped. Unless one decoder has read the whole video in order, the packets are therefore
// counted anew.
void Job::State::count_bits(size_t index) {
  Rendition& rendition = renditions[index];
  const video::VideoPair& videos = setup->matcher().videos(index);
  // A chunk reads one pair beyond its range.
  const uint32_t pause = settings.input.pause_at;
  const uint32_t end = pause > 0 ? std::min(rendition.frames, pause - 1) : rendition.frames;
  const std::optional<video::FramePair> first = videos.match.frames.at(settings.chunk_start.value_or(0));
  const std::optional<video::FramePair> last = videos.match.frames.at(std::max(end, 1U) - 1);
  if (!rendition.bitrate || !rendition.video.seekable || !first || !last) return;

  const bool is_part = settings.chunk_start || !settings.input.limit.empty() || settings.input.shortest ||
                       videos.start.distorted > 0;
  // An interlaced stream may have a packet for each field, so a frame's number does not find its packets.
  if (is_part && rendition.video.scan != video::Scan::kInterlaced) {
    if (const double bitrate = bitrate_between(videos, *first, *last); bitrate > 0)
      rendition.bitrate = bitrate;
  } else if (!is_part && (revised || !videos.in_order() || !outcome.sessions.empty())) {
    rendition.bitrate = inputs->distorted(index).bitrate(0, video::kMaxFrames);
  }
}

void Job::State::release_held_frames() {
  for (std::optional<ScoreKeeper>& keeper : keepers) {
    if (keeper && !keeper->ended()) keeper->release();
  }
}

Job::Job(Settings settings, Hooks hooks, std::vector<video::Video> videos)
    : state_(std::make_unique<State>()) {
  state_->settings = std::move(settings);
  state_->hooks = std::move(hooks);
  state_->open(std::move(videos));
}

Job::~Job() = default;

Outcome Job::run(const Observer& observer) {
  const auto stop_threads = [](State* state) {
    const std::scoped_lock lock(state->mutex);
    state->runs.clear();
    state->reader.reset();
  };
  const std::unique_ptr<State, decltype(stop_threads)> running(state_.get());
  start(observer);
  while (step()) {
  }
  return finish();
}

void Job::start(const Observer& observer) {
  State& state = *state_;
  state.observer = observer;
  state.start_time = Clock::now();
  state.anticipate();
  {
    const std::scoped_lock lock(state.mutex);
    state.keepers.resize(state.renditions.size());
  }
  state.start_reading();
}

bool Job::step() {
  State& state = *state_;
  if (state.stopped()) return false;
  // The signal that stops the job may also have ended a pipe's writer, which must not be mistaken for the end
  // of the video.
  std::optional<video::Pairs> pairs;
  try {
    pairs = state.reader.value().next();
  } catch (const Error&) {
    if (state.stopped()) return false;
    // The frames before a damaged one are sound, and a streamed log keeps them.
    if (state.observer.on_frame) settle(Reason::kStopping);
    throw;
  }
  if (state.stopped()) return false;
  if (!pairs) {
    if (!state.reader->outdated()) return false;
    state.follow_revisions();
    return true;
  }
  const std::scoped_lock lock(state.mutex);
  if (pairs->reference) state.pairs_read = std::max<uint64_t>(state.pairs_read, pairs->index + uint64_t{1});
  if (pairs->scored != nullptr)
    ++state.outcome.sessions.at(state.first_sessions[pairs->group] + pairs->scored->session).second;
  state.outcome.pairs += state.runs[pairs->group].push(*pairs);
  if (state.observer.on_progress) state.observer.on_progress(state.outcome.pairs, state.expected_pairs);
  return true;
}

Outcome Job::finish() {
  State& state = *state_;
  settle(Reason::kStopping);
  const std::scoped_lock lock(state.mutex);
  state.runs.clear();
  state.reader.reset();
  state.outcome.seconds = std::chrono::duration<double>(Clock::now() - state.start_time).count();
  for (size_t i = 0; i < state.renditions.size(); ++i) {
    Rendition& rendition = state.renditions[i];
    const video::VideoPair& videos = state.setup->matcher().videos(i);
    rendition.match = videos.match;
    state.count_bits(i);
    if (settings().chunk_start) continue;
    rendition.match.frames = rendition.match.frames.slice(0, rendition.frames);
    gather_findings(rendition, state.inputs->sink(i));
    if (settings().predict && rendition.frames > 0) rendition.summarise(settings().subsample);
  }
  return state.outcome;
}

void Job::report(std::optional<size_t> rendition, const Diagnostic& diagnostic) {
  for (size_t i = 0; i < state_->renditions.size(); ++i) {
    if (rendition.value_or(i) == i) state_->report(i, diagnostic);
  }
}

void Job::settle(Reason reason) {
  const std::scoped_lock lock(state_->mutex);
  for (GroupRun& run : state_->runs) run.wait();
  // A file that is slow to read will go on, so its frames stay held until the checks have accepted them.
  if (reason == Reason::kStopping || state_->piped()) state_->release_held_frames();
}

const Settings& Job::settings() const { return state_->settings; }
const video::SourceInfo& Job::reference() const { return state_->inputs->reference().info(); }
std::span<const Rendition> Job::renditions() const { return state_->renditions; }

std::optional<uint64_t> Job::expected_pairs(size_t rendition) const {
  return state_->setup->matcher().videos(rendition).expected_pairs();
}

bool Job::pairs_can_be_sought() const {
  for (size_t i = 0; i < state_->renditions.size(); ++i) {
    if (!state_->setup->matcher().pairs_can_be_sought(i)) return false;
  }
  return true;
}

std::vector<video::PicturePair> Job::read_pairs(std::span<const video::PairChoice> choices) const {
  return video::read_scattered_pairs(state_->setup->matcher(), choices);
}

std::vector<video::CodedFrame> Job::read_coded_frames(size_t rendition) const {
  return state_->inputs->distorted(rendition).coded_frames();
}

}  // namespace lockstep::job
