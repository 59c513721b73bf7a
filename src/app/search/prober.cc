#include "app/search/prober.h"

#include <algorithm>
#include <thread>

#include "app/job/job.h"
#include "app/report/results.h"
#include "app/search/encode.h"
#include "app/search/messages.h"
#include "app/search/shell_words.h"
#include "core/fail.h"
#include "core/thread_pool.h"
#include "core/within.h"
#include "video/read/checkpoint.h"
#include "video/read/open_videos.h"

namespace lockstep::search {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Probe, codec, width, height, bitrate, seconds_per_frame, scores,
                                   clip_scores)

namespace {

using Clock = std::chrono::steady_clock;

// Finding a sample in a compressed source can take as long as encoding it, so its pictures are kept for
// scoring.
constexpr size_t kBytesForPictures = size_t{1280} << 20;

// One encoder of a short clip keeps about four cores busy.
unsigned usual_jobs() { return std::clamp(usable_cores() / 4, 2U, 8U); }

// Returns the frames of an encode that are scored. The user's filters may have changed the number of frames,
// so the range is scaled.
Scene scored_part(const Segment& segment, uint64_t frames) {
  const auto place = [&](uint64_t frame) {
    return (frame - segment.encoded.first) * frames / segment.encoded.frames();
  };
  return {place(segment.scored.first), std::max(place(segment.scored.end), place(segment.scored.first) + 1)};
}

void take_scores(const job::Job& job, Probe& probe) {
  const job::Rendition& rendition = job.renditions().front();
  const report::Results results{job.reference(), job.renditions()};
  const Scene part = scored_part(probe.trial.segment, rendition.frames);
  for (const Column* column : results.whole_columns(rendition)) {
    const std::string& name = column->log_name();
    const std::vector<double> scores = report::scores_of(*column, results.range(rendition));
    probe.scores[name].assign(scores.data() + part.first, scores.data() + part.end);
    if (!report::aggregate_of(rendition, name).empty())
      probe.clip_scores[name] = results.clip_score(rendition, name);
  }
}

}  // namespace

struct Prober::Task {
  Probe probe;
  std::string path;
  std::unique_ptr<Encode> encode;
  double seconds = 0;
  bool done = false;

  uint64_t frames() const { return probe.trial.segment.encoded.frames(); }
};

Prober::Prober(Context& context) : context_(context), jobs_(context.request.jobs.value_or(usual_jobs())) {}

std::string Prober::key_of(const Trial& trial) const {
  const Segment& segment = trial.segment;
  std::vector<std::string> words = context_.command.words(trial, "", FfmpegCommand::Sound::kLeftOut);
  std::ranges::find(words, "-i")[1] = context_.source.fingerprint();
  return fmt::format("probe {} {} {} {} {} {} {} {}", context_.source.fingerprint(), context_.ffmpeg.banner,
                     context_.scoring_key, join_words(words), segment.encoded.first, segment.encoded.end,
                     segment.scored.first, segment.scored.end);
}

std::vector<Probe> Prober::run(std::span<const Trial> trials, std::string_view stage) {
  std::vector<Task> tasks(trials.size());
  for (size_t i = 0; i < trials.size(); ++i) {
    Task& task = tasks[i];
    if (const std::optional<nlohmann::json> kept = context_.cache.find(key_of(trials[i]))) {
      kept->get_to(task.probe);
      task.probe.cached = task.done = true;
    }
    task.probe.trial = trials[i];
  }
  work_through(tasks, Purpose::kProbe, stage);
  std::vector<Probe> probes;
  probes.reserve(tasks.size());
  for (Task& task : tasks) {
    // Scores that no target names are dropped, since a long source has many frames with a dozen scores each.
    std::erase_if(task.probe.scores, [&](const auto& column) {
      return std::ranges::none_of(
          context_.targets, [&](const Target& target) { return target.threshold().score == column.first; });
    });
    probes.push_back(probes_.emplace_back(std::move(task.probe)));
  }
  return probes;
}

Probe Prober::encode_to(const Trial& trial, const std::string& path) {
  Task task{.probe = {.trial = trial}, .path = path};
  work_through({&task, 1}, Purpose::kDelivery, "encoding");
  return std::move(task.probe);
}

void Prober::work_through(std::span<Task> tasks, Purpose purpose, std::string_view stage) {
  constexpr std::chrono::milliseconds kPause(4);
  constexpr std::chrono::milliseconds kProgressInterval(200);
  const auto is_running = [](const Task& task) { return task.encode && !task.encode->ended(); };
  Clock::time_point last_look = Clock::now();
  Clock::time_point next_progress = last_look;
  size_t running = 0;
  while (!std::ranges::all_of(tasks, &Task::done)) {
    video::Checkpoint::pass();
    const Clock::time_point now = Clock::now();
    const double passed = std::chrono::duration<double>(now - std::exchange(last_look, now)).count();
    for (Task& task : tasks)
      task.seconds += is_running(task) && task.encode->at_work() ? passed / static_cast<double>(running) : 0;

    // New encoders start before the finished ones are scored, so that no core waits.
    running = std::ranges::count_if(tasks, is_running);
    for (Task& task : tasks) {
      if (task.done || task.encode || running >= jobs_) continue;
      start(task, purpose);
      ++running;
    }
    if (now >= next_progress) {
      uint64_t done = 0;
      uint64_t all = 0;
      for (const Task& task : tasks) {
        all += task.probe.cached ? 0 : task.frames();
        if (!task.probe.cached)
          done += task.done ? task.frames()
                            : (task.encode ? std::min(task.encode->frames_done(), task.frames()) : 0);
      }
      context_.front_end.on_progress(stage, done, all);
      next_progress = now + kProgressInterval;
    }
    const auto finished =
        std::ranges::find_if(tasks, [](const Task& task) { return task.encode && task.encode->ended(); });
    if (finished == tasks.end()) {
      std::this_thread::sleep_for(kPause);
    } else {
      score(*finished, purpose);
    }
  }
}

void Prober::start(Task& task, Purpose purpose) {
  const Trial& trial = task.probe.trial;
  const std::filesystem::path stem = context_.folder.path() / fmt::format("probe{}", ++started_);
  if (purpose == Purpose::kProbe) task.path = stem.string() + ".mkv";
  const auto sound =
      purpose == Purpose::kProbe ? FfmpegCommand::Sound::kLeftOut : FfmpegCommand::Sound::kKept;
  task.encode = std::make_unique<Encode>(context_.command.words(trial, task.path, sound), stem);
  if (context_.command.is_piped(trial)) {
    task.encode->feed(context_.source, trial.segment.encoded.first, trial.segment.encoded.end,
                      kBytesForPictures / jobs_);
  } else {
    task.encode->feed_nothing();
  }
}

// Opening a GPU takes longer than scoring a sample, so every job reuses the first one's device.
job::Hooks Prober::hooks() {
  job::Hooks hooks = context_.front_end.hooks;
  hooks.report = [this](const Diagnostic& diagnostic) {
    if (diagnostic.severity != Severity::kNote) context_.report(diagnostic);
  };
  hooks.select_device = [this](std::string_view backend, const Features& features, const Format& format,
                               Workload workload, const WarningSink& warn) {
    workload.samples = static_cast<int64_t>(context_.source.frames()) * format.width * format.height;
    if (!device_) device_ = context_.front_end.hooks.select_device(backend, features, format, workload, warn);
    return *device_;
  };
  return hooks;
}

void Prober::score(Task& task, Purpose purpose) {
  Probe& probe = task.probe;
  const Segment& segment = probe.trial.segment;
  const Encoder& encoder = context_.encoder;
  task.encode->check(encoder, context_.advice_on_failure());
  std::optional<TemporaryPath> removal;
  if (purpose == Purpose::kProbe) removal.emplace(task.path);

  job::Settings settings = context_.settings;
  video::InputSettings& input = settings.input;
  input.distorted = {task.path};
  std::vector<video::Video> videos;
  std::vector<Picture> pictures = task.encode->take_pictures();
  const bool replayed = pictures.size() == task.frames();
  videos.push_back(replayed ? context_.source.replay(std::move(pictures)) : context_.source.reopen());
  const std::string place = fmt::format("the encode with {}", encoder.describe(probe.trial.level));
  videos.push_back(within(place, [&] {
    const video::InputSettings alone{
        .reference = task.path, .no_film_grain = input.no_film_grain, .decoder_module = input.decoder_module};
    return std::move(
        video::open_videos(alone, settings.threads.value_or(usable_cores()) / 2, ignore_warning).front());
  }));
  video::Video& encoded = videos.back();
  const uint64_t frames = encoded.packet_times().size();
  const Scene part = scored_part(segment, frames);
  probe.codec = encoded.info().codec;
  probe.width = encoded.info().format.width;
  probe.height = encoded.info().format.height;
  // A sample's bitrate leaves out its key frame, so a share of that is added back. A whole encode has a key
  // frame about this often, apart from those at cuts.
  constexpr double kKeyFrameInterval = 250;
  probe.bitrate = encoded.bitrate(part.first, part.end) +
                  (part.first > 0 ? encoded.bitrate(0, 1) / kKeyFrameInterval : 0);
  probe.seconds_per_frame = task.seconds / static_cast<double>(task.frames());
  const int depth = context_.source.info().format.depth;
  if (encoded.info().format.depth < std::min(depth, 10) &&
      !context_.command.user_arguments().name_pixel_format())
    context_.report(diagnose(kDepthLost, depth, encoder.name, encoded.info().format.depth));

  // If the frames are known to pair in order, matching is turned off, since the pictures of a very poor probe
  // could mislead it.
  const bool pairs_in_order = frames == task.frames() && !context_.command.user_arguments().change_frames();
  if (pairs_in_order && purpose == Purpose::kProbe) {
    input.as_is = true;
    input.pairing = video::Pairing::kOrder;
  }
  // FFmpeg drops or repeats some frames of a source whose rate varies, but the encode lasts as long.
  constexpr double kLeastDuration = 0.9;
  const bool stops_short = context_.command.is_piped(probe.trial) || frames == 0 ||
                           (frames < task.frames() && encoded.info().seconds(encoded.packet_times().back()) <
                                                          kLeastDuration * context_.source.seconds());
  if (!pairs_in_order && !context_.command.user_arguments().change_frames() && stops_short)
    fail(kEncodeIncomplete, encoder.name, frames, task.frames(), task.encode->command_line());
  if (context_.command.is_piped(probe.trial)) {
    input.skip_reference.frames = replayed ? 0 : segment.encoded.first;
    input.limit.frames = frames;
    if (input.hardware_decoding == video::HardwareDecoding::kAuto)
      input.hardware_decoding = video::HardwareDecoding::kOff;
  }
  within(place, [&] {
    job::Job job(settings, hooks(), std::move(videos));
    job::Observer observer{.should_stop = [] {
      video::Checkpoint::pass();
      return false;
    }};
    if (!context_.command.is_piped(probe.trial)) {
      observer.on_progress = [&](uint64_t done, std::optional<uint64_t> /*expected*/) {
        context_.front_end.on_progress("scoring " + encoder.describe(probe.trial.level), done, frames);
      };
    }
    job.run(observer);
    take_scores(job, probe);
  });
  if (purpose == Purpose::kProbe) context_.cache.keep(key_of(probe.trial), probe);
  task.encode.reset();
  task.done = true;
}

}  // namespace lockstep::search
