#include "cli/score_command.h"

#include <algorithm>
#include <chrono>

#include "cli/devices.h"
#include "cli/rendition_paths.h"
#include "core/fail.h"

namespace lockstep::cli {
namespace {

std::vector<LogFile> prepare_logs(const Arguments& arguments) {
  std::vector<LogFile> logs;
  if (!arguments.output) return logs;
  for (const std::string& path : rendition_paths("-o", *arguments.output, arguments.input.distorted))
    logs.emplace_back(path, files_read(arguments));
  return logs;
}

job::Hooks hooks_for(const DeviceRequest& device, Console& console) {
  return {.warn = console.warnings(),
          .announce = console.notes(),
          .select_device =
              [&](std::string_view feature_backend, const Workload& workload) {
                return select_device(device, feature_backend, workload, console.warnings());
              },
          .open_backend = [&](std::string_view backend) { return open_named_backend(device, backend); }};
}

}  // namespace

ScoreCommand::ScoreCommand(const Arguments& arguments, Console& console)
    : arguments_(arguments),
      console_(console),
      logs_(prepare_logs(arguments)),
      job_(arguments, hooks_for(arguments.device, console)) {}

void ScoreCommand::run() {
  if (console_.talkative()) console_.print_line(fmt::format("VMAF version {}", version()));
  if (arguments_.explain) explain();
  const job::Outcome outcome = score_frames();
  for (const job::Rendition& rendition : job_.renditions()) {
    if (!rendition.ended_early.empty()) report_unequal_lengths(rendition.ended_early);
  }
  for (size_t i = 0; i < job_.renditions().size(); ++i) {
    const job::Rendition& rendition = job_.renditions()[i];
    if (logs_.empty() || console_.talkative()) print_scores(rendition);
    if (!logs_.empty()) write(logs_[i], rendition, outcome);
  }
}

void ScoreCommand::explain() const {
  for (const job::Rendition& rendition : job_.renditions()) {
    for (const Placement& place : rendition.placements) {
      console_.print_line(
          fmt::format("{}{}: {} {}", prefix(rendition), place.metric, place.backend, place.unit));
    }
  }
}

job::Outcome ScoreCommand::score_frames() {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  job::Observer observer;
  observer.on_progress = [&](uint64_t done, std::optional<uint64_t> expected) {
    console_.show_progress(done, expected, Clock::now() - start, false);
  };
  const job::Outcome outcome = job_.run(observer);
  console_.show_progress(outcome.pairs, outcome.pairs, Clock::now() - start, true);
  return outcome;
}

void ScoreCommand::write(const LogFile& log, const job::Rendition& rendition,
                         const job::Outcome& outcome) const {
  const LogSettings settings{.format = arguments_.log_format,
                             .precision = arguments_.precision.value_or(Precision()),
                             .width = rendition.format.width,
                             .height = rendition.format.height,
                             .fps = rendition.frames / outcome.seconds,
                             .pooled = job_.range(rendition)};
  log.write([&](std::FILE* file) { write_log(file, rendition.table, settings); });
}

std::string ScoreCommand::prefix(const job::Rendition& rendition) const {
  return job_.renditions().size() > 1 ? rendition.video.path + ": " : "";
}

// A warning, but in libvmaf's very words, which scripts look for.
void ScoreCommand::report_unequal_lengths(const std::string& message) const {
  if (arguments_.strict) console_.warn(message);
  console_.print_line("\n" + message);
}

void ScoreCommand::print_scores(const job::Rendition& rendition) const {
  const std::vector<ModelSummary>& summaries = rendition.summaries;
  const Precision precision = arguments_.precision.value_or(Precision::parse("legacy"));
  const auto print = [&](std::string_view label, double mean, std::string_view rest = "") {
    console_.print_line(fmt::format("{}{}: {}{}", prefix(rendition), label, precision.format(mean), rest));
  };
  for (size_t i = 0; i < summaries.size(); ++i) print(rendition.model_labels[i], summaries[i].score.mean);
  for (size_t i = 0; i < summaries.size(); ++i) {
    if (const std::optional<CollectionScore>& score = summaries[i].collection) {
      print(rendition.model_labels[i], score->bagging,
            fmt::format(", ci.p95: [{}, {}], stddev: {}", precision.format(score->low),
                        precision.format(score->high), precision.format(score->stddev)));
    }
  }
  // With neither a model nor a log, the run would leave no result at all.
  if (!summaries.empty() || !logs_.empty()) return;
  for (const Column& column : rendition.table.columns()) {
    if (column.get(0)) print(column.log_name(), pool(column, job_.range(rendition)).mean);
  }
}

}  // namespace lockstep::cli
