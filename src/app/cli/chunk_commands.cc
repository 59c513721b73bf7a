#include "app/cli/chunk_commands.h"

#include <numeric>

#include "app/chunk/files.h"
#include "app/cli/progress.h"
#include "app/job/files.h"
#include "app/options/devices.h"
#include "core/thread_pool.h"
#include "core/usage_error.h"

namespace lockstep::cli {
namespace {

options::LogFile chunk_file(const options::Arguments& arguments) {
  if (!arguments.chunk) {
    fail_usage(
        "--range needs --chunk FILE. To score a part as a clip of its own, use --frame_skip_ref, "
        "--frame_skip_dist and --frame_cnt");
  }
  if (arguments.output || !arguments.reports.empty()) {
    fail_usage(
        "a chunk holds sums, not scores; give the flags for logs, summaries and reports to vmaf merge, "
        "as in vmaf merge CHUNK... -o log.json");
  }
  return {*arguments.chunk, job::files_read(arguments), "chunk", OutputFile::Way::kDurable};
}

std::vector<chunk::Part> load(const std::vector<std::string>& paths) {
  std::vector<chunk::Part> parts;
  parts.reserve(paths.size());
  for (const std::string& path : paths) parts.push_back({path, chunk::load(path)});
  return parts;
}

Outputs outputs_for(const chunk::Merge& merge, const options::Arguments& arguments, Console& console) {
  std::vector<std::string> videos;
  for (const job::Rendition& rendition : merge.renditions()) videos.push_back(rendition.video.path);
  std::vector<std::string> files_read = merge.locations();
  files_read.insert(files_read.end(), arguments.parts.begin(), arguments.parts.end());
  return {arguments, console, videos, files_read};
}

// Each rendition stores its own copy of a message about the reference, which the user should see only once.
void report_stored_diagnostics(std::span<const job::Rendition> renditions, Console& console) {
  const WarningSink report = without_repeats(console.sink());
  for (const job::Rendition& rendition : renditions) {
    for (const Diagnostic& diagnostic : rendition.diagnostics) report(diagnostic);
  }
}

}  // namespace

ChunkCommand::ChunkCommand(const options::Arguments& arguments, Console& console)
    : arguments_(arguments),
      console_(console),
      file_(chunk_file(arguments)),
      recorder_(arguments, arguments.range.value_or(chunk::Range()),
                options::hooks_for(arguments.device, console.sink())) {}

bool ChunkCommand::run() {
  print_run_header(recorder_.job(), arguments_, console_);
  Progress progress(console_);
  const chunk::Chunk chunk = recorder_.run(progress.observer());
  progress.complete();
  file_.write(chunk::encode(chunk));
  return true;
}

MergeCommand::MergeCommand(const options::Arguments& arguments, Console& console)
    : arguments_(arguments),
      console_(console),
      merge_(load(arguments.parts)),
      gates_(report::set_up_gates(arguments.reports.gates, merge_.renditions(), merge_.predicts(),
                                  merge_.subsample(), console.sink())),
      outputs_(outputs_for(merge_, arguments, console)) {
  check_shown(arguments.reports.shown, merge_.renditions());
}

bool MergeCommand::run() {
  const report::Results results{
      merge_.reference(), merge_.renditions(), merge_.subsample(), merge_.seconds(), gates_,
      merge_.shortest()};
  report_stored_diagnostics(results.renditions, console_);
  for (size_t i = 0; i < results.renditions.size(); ++i) {
    results.range(results.renditions[i]).for_each([&](uint32_t frame) {
      outputs_.write_frame(results.renditions, i, frame);
    });
  }
  std::vector<size_t> all(results.renditions.size());
  std::iota(all.begin(), all.end(), 0);
  const job::Replay replay =
      arguments_.reports.shows_frames() ? merge_.videos().replay(results.renditions, all) : job::Replay();
  return outputs_.finish(
      results, {.replay = replay, .requested = arguments_.reports.shown, .threads = usable_cores()});
}

}  // namespace lockstep::cli
