#include "app/search/final_encode.h"

#include "app/search/encode.h"
#include "app/search/messages.h"
#include "app/search/setting_report.h"
#include "core/os/output_file.h"
#include "core/os/system_error.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace lockstep::search {

void check_encode_path(const std::string& path) {
  if (extension_of(path).empty())
    fail_usage("--encode needs a file whose extension names a container, such as encode.mkv");
  const std::optional<os::FileStatus> status = os::status_of(path);
  // An empty file may be replaced, since nothing is lost.
  if (status && (status->kind != os::FileKind::kRegular || status->size > 0)) fail(kEncodeExists, path);
  // The constructor throws if the path cannot be written.
  [[maybe_unused]] const OutputFile writable(path, "encode");
}

void rehearse_final_encode(const Context& context) {
  const std::string& path = context.request.encode.value();
  const std::filesystem::path stem = context.folder.path() / "rehearsal";
  const auto first_frames = [&](const std::string& extension, FfmpegCommand::Sound sound) {
    std::vector<std::string> words = context.command.words({context.whole(), context.encoder.levels.usual},
                                                           stem.string() + extension, sound);
    // FFmpeg's options must precede the last word, which is the output's path.
    words.insert(words.end() - 1, {"-frames:v", "2"});
    return words;
  };
  std::string error_lines;
  {
    Encode delivery(
        first_frames(std::filesystem::path(path).extension().string(), FfmpegCommand::Sound::kKept), stem);
    if (delivery.run_to_end()) return;
    error_lines = delivery.error_lines();
  }
  // If the video alone works in Matroska, the container or the audio was at fault. Otherwise `check` throws
  // the encoder's error.
  Encode video_alone(first_frames(".mkv", FfmpegCommand::Sound::kLeftOut), stem);
  video_alone.run_to_end();
  video_alone.check(context.encoder, context.advice_on_failure());
  fail(kContainerRefused, path, error_lines);
}

std::vector<Probe> make_final_encode(Context& context, Prober& prober, Trial trial,
                                     const std::function<double(const Probe& missed)>& better_level) {
  constexpr size_t kMostAttempts = 3;
  const std::string& path = context.request.encode.value();
  const TemporaryPath unfinished = TemporaryPath::beside(path);
  std::vector<Probe> attempts;
  while (true) {
    const Probe& attempt = attempts.emplace_back(prober.encode_to(trial, unfinished.path().string()));
    const Estimate measured = Estimate::measured(attempt, context.targets);
    if (measured.meets(context.targets) || attempts.size() == kMostAttempts) break;
    trial.level = better_level(attempt);
    if (trial.level == measured.level) break;
    context.front_end.hooks.report(diagnose(kEncodingAgain, context.encoder.describe(measured.level),
                                            scores_text(context, measured),
                                            context.encoder.describe(trial.level)));
  }
  std::error_code problem;
  std::filesystem::rename(unfinished.path(), path, problem);
  if (problem) fail_with_code(problem, "write the encode", path);
  return attempts;
}

}  // namespace lockstep::search
