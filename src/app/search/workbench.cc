#include "app/search/workbench.h"

#include <algorithm>

#include "app/chunk/digests.h"
#include "app/chunk/recipe.h"
#include "app/job/job.h"
#include "app/report/results.h"
#include "app/search/encode.h"
#include "app/search/messages.h"
#include "app/search/shell_words.h"
#include "core/usage_error.h"

namespace lockstep::search {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Complexity, texture, edges, motion, change)

namespace {

const Metric* metric_writing(const std::string& score) {
  for (const Metric* metric : all_metrics()) {
    const auto writes = [&](const Output& output) {
      return output.log_name == score || output.clip_score == score;
    };
    if (!score.empty() && std::ranges::any_of(metric->outputs, writes)) return metric;
  }
  return nullptr;
}

// A target brings its metric along, and the default model is left out if none needs it.
job::Settings with_metrics_of(std::span<const report::Threshold> targets, job::Settings settings) {
  bool needs_model = false;
  for (const report::Threshold& target : targets) {
    const Metric* metric = metric_writing(target.score);
    const auto is_asked_for = [&](const job::FeatureRequest& request) {
      return metric != nullptr ? request.metric == metric->name : target.score.starts_with(request.metric);
    };
    if (std::ranges::any_of(settings.features, is_asked_for)) continue;
    needs_model |= metric == nullptr;
    if (metric != nullptr) settings.features.push_back({.metric = std::string(metric->name)});
  }
  if (!needs_model) std::erase_if(settings.models, std::mem_fn(&job::ModelRequest::is_default));
  settings.colours[1] = {};
  return settings;
}

Target resolve_target(report::Threshold threshold, const job::Rendition& rendition, bool predict) {
  threshold.score = report::scored_column(threshold, rendition, predict);
  const Better better = report::direction_of(rendition, threshold.score);
  if (better == Better::kNeither)
    fail_usage("--target: {} describes the video, and is no measure of its quality", threshold.score);
  threshold.fails =
      better == Better::kLower ? report::Threshold::Side::kAbove : report::Threshold::Side::kBelow;
  const bool of_model = std::ranges::count(rendition.models, threshold.score, &Model::name) > 0;
  return {std::move(threshold), of_model};
}

// A chunk's header already has the version, the models, the options and the flags that bear on a score.
std::string key_of_scoring(const job::Job& job) {
  chunk::Chunk header{.program = version(), .input = job.settings().input};
  header.tracks.push_back({.recipe = chunk::recipe_of(job.settings(), job.renditions().front())});
  return chunk::digest_of(chunk::encode(header));
}

}  // namespace

Workbench::Workbench(const job::Settings& given, const Request& asked, const FrontEnd& front)
    : request(asked),
      front_end(front),
      settings(with_metrics_of(request.targets, given)),
      ffmpeg_version(check_ffmpeg(request, folder.path())),
      encoder(encoder_for(request)),
      source(settings, std::bind_front(&Workbench::report, this)),
      command(request, encoder, source),
      cache(request.cache, std::bind_front(&Workbench::report, this)) {
  // A job of the source against itself refuses what every probe would, and names the columns.
  job::Settings rehearsal = settings;
  rehearsal.colours[1] = settings.colours[0];
  rehearsal.input.distorted = {settings.input.reference};
  rehearsal.input.crop_distorted = settings.input.crop_reference;
  rehearsal.input.hardware_decoding = video::HardwareDecoding::kOff;
  std::vector<video::Video> videos;
  videos.push_back(source.reopen());
  videos.push_back(source.reopen());
  const job::Job job(rehearsal, {.report = std::bind_front(&Workbench::report, this)}, std::move(videos));
  const job::Rendition& rendition = job.renditions().front();
  for (const report::Threshold& threshold : request.targets)
    targets.push_back(resolve_target(threshold, rendition, settings.predict));
  for (size_t i = 0; i < rendition.models.size() && settings.predict; ++i)
    models.push_back({{"name", rendition.models[i].name()}, {"source", rendition.model_labels[i]}});
  history = rendition.plan.value().lead_in();
  scoring_key = key_of_scoring(job);
}

void Workbench::report(const Diagnostic& diagnostic) {
  if (!codes_said.insert(diagnostic.code).second) return;
  if (diagnostic.severity == Severity::kWarning) warnings.push_back(diagnostic.message);
  front_end.hooks.report(diagnostic);
}

std::vector<Complexity> Workbench::survey() {
  const std::string key = fmt::format("survey {} {} {} {}", source.fingerprint(), version(),
                                      source.info().stream, source.info().format.describe());
  if (const std::optional<nlohmann::json> kept = cache.find(key)) return *kept;
  std::vector<Complexity> frames;
  ComplexityMeter meter;
  source.read(0, source.frames(), SourceVideo::Planes::kLuma, [&](const Picture& picture) {
    frames.push_back(meter.measure(picture));
    front_end.on_progress("finding scenes", frames.size(), source.frames());
    return true;
  });
  cache.keep(key, frames);
  return frames;
}

std::vector<Segment> Workbench::segments(unsigned most_samples) {
  // Up to here, encoding all of it costs little more than enough samples would, and is exact.
  constexpr uint64_t kLongestWhole = 1500;
  constexpr uint64_t kLeastSamples = 24;
  constexpr uint64_t kFramesPerSample = 360;
  if (request.samples ? *request.samples == Request::kWholeSource : source.frames() <= kLongestWhole)
    return {whole()};
  const auto extreme = std::ranges::find_if(targets, &Target::is_extreme);
  if (extreme != targets.end() || !source.skips_by_seeking()) {
    report(diagnose(kTriedWhole,
                    extreme != targets.end()
                        ? "samples could miss the frames that decide " + extreme->name()
                        : "it cannot be entered in the middle; a copy in MP4 or Matroska may allow that"));
    return {whole()};
  }
  const uint64_t count = request.samples.value_or(
      std::min<uint64_t>(std::max(source.frames() / kFramesPerSample, kLeastSamples), most_samples));
  if (count * kSampleFrames >= source.frames()) return {whole()};
  return choose_samples(
      survey(), [&](const Scene& part) { return source.bitrate(part.first, part.end); }, count, history);
}

std::string Workbench::command_line(const Trial& trial, const std::string& output) const {
  return join_words(command.words(trial, output, FfmpegCommand::Sound::kKept));
}

// Matroska takes every codec.
std::string Workbench::suggested_name(std::string_view ending) const {
  return fmt::format("{}_{}.mkv", job::rendition_name(source.info().path), ending);
}

}  // namespace lockstep::search
