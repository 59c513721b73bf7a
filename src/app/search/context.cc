#include "app/search/context.h"

#include <algorithm>

#include "app/chunk/digests.h"
#include "app/chunk/recipe.h"
#include "app/job/job.h"
#include "app/report/results.h"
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
  // If a target names a metric instead of a score, the metric is added so that the error can suggest its
  // scores.
  const auto named = std::ranges::find(all_metrics(), score, &Metric::name);
  return named == all_metrics().end() ? nullptr : *named;
}

// Adds the metrics that the targets name, and drops the default model if no target needs it.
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

Context::Context(const job::Settings& given, const Request& asked, const FrontEnd& front)
    : request(asked),
      front_end(front),
      report(without_repeats(
          [this](const Diagnostic& diagnostic) {
            if (diagnostic.severity == Severity::kWarning) warnings.push_back(diagnostic.message);
            front_end.hooks.report(diagnostic);
          },
          &Diagnostic::code)),
      settings(with_metrics_of(request.targets, given)),
      ffmpeg(check_ffmpeg(request, folder.path())),
      encoder(encoder_for(request)),
      source(settings, report),
      command(request, ffmpeg, encoder, source),
      cache(request.cache, report) {
  // A job that compares the source with itself finds the errors that every probe would have, and gives the
  // names of the columns.
  job::Settings rehearsal = settings;
  rehearsal.colours[1] = settings.colours[0];
  rehearsal.input.distorted = {settings.input.reference};
  rehearsal.input.crop_distorted = settings.input.crop_reference;
  rehearsal.input.hardware_decoding = video::HardwareDecoding::kOff;
  std::vector<video::Video> videos;
  videos.push_back(source.reopen());
  videos.push_back(source.reopen());
  const job::Job job(rehearsal, {.report = report}, std::move(videos));
  const job::Rendition& rendition = job.renditions().front();
  for (const report::Threshold& threshold : request.targets)
    targets.push_back(resolve_target(threshold, rendition, settings.predict));
  for (size_t i = 0; i < rendition.models.size() && settings.predict; ++i)
    models.push_back({{"name", rendition.models[i].name()}, {"source", rendition.model_labels[i]}});
  history = rendition.plan.value().lead_in();
  scoring_key = key_of_scoring(job);
  const auto gives_metadata = [](const std::string& word) {
    return word.find("-display=") != std::string::npos;
  };
  if (source.info().colour.transfer == "smpte2084" && !ffmpeg.passes_hdr_metadata() &&
      std::ranges::none_of(request.encoder_args, gives_metadata))
    report(diagnose(kHdrMetadataLost));
}

std::vector<Complexity> Context::survey() {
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

std::optional<std::string> Context::reason_against_samples() {
  if (const auto extreme = std::ranges::find_if(targets, &Target::is_extreme); extreme != targets.end())
    return "samples could miss the frames that decide " + extreme->name();
  if (!source.skips_by_seeking())
    return "it does not allow exact seeking; a copy in MP4 or Matroska may allow that";
  // The remaining reasons are only possibilities, which a user who gives --samples has ruled out.
  if (request.samples) return std::nullopt;
  if (const std::optional<std::string> what = command.user_arguments().dependent_on_time())
    return *what + " may depend on the time; if it does not, --samples 60 is quicker";
  if (command.user_arguments().limit_bitrate())
    return "a limit on the bitrate barely acts on short samples; if it is seldom reached, --samples 60 is "
           "quicker";
  return std::nullopt;
}

std::string Context::advice_on_failure() const {
  const Format& format = source.info().format;
  if ((format.width % 2 == 0 && format.height % 2 == 0) || command.user_arguments().change_frames())
    return "";
  return fmt::format(
      "\nThe source is {}x{}. If the encoder needs even sides, add --encoder_args '-vf crop={}:{}:0:0'",
      format.width, format.height, format.width / 2 * 2, format.height / 2 * 2);
}

std::vector<Segment> Context::segments(unsigned most_samples) {
  // Up to this many frames, encoding the whole source costs little more than enough samples would, and is
  // exact.
  constexpr uint64_t kLongestWhole = 1500;
  constexpr uint64_t kLeastSamples = 24;
  constexpr uint64_t kFramesPerSample = 360;
  if (request.samples ? *request.samples == Request::kWholeSource : source.frames() <= kLongestWhole)
    return {whole()};
  if (const std::optional<std::string> reason = reason_against_samples()) {
    report(diagnose(kTriedWhole, *reason));
    return {whole()};
  }
  const uint64_t count = request.samples.value_or(
      std::min<uint64_t>(std::max(source.frames() / kFramesPerSample, kLeastSamples), most_samples));
  if (count * kSampleFrames >= source.frames()) return {whole()};
  return choose_samples(
      survey(), [&](const Scene& part) { return source.bitrate(part.first, part.end); }, count, history);
}

std::string Context::command_line(const Trial& trial, const std::string& output) const {
  return join_words(command.words(trial, output, FfmpegCommand::Sound::kKept));
}

// Matroska takes every codec.
std::string Context::suggested_name(std::string_view ending) const {
  return fmt::format("{}_{}.mkv", job::rendition_name(source.info().path), ending);
}

}  // namespace lockstep::search
