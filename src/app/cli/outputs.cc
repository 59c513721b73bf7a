#include "app/cli/outputs.h"

#include <algorithm>

#include "app/cli/destinations.h"
#include "app/options/rendition_paths.h"
#include "app/options/score_log.h"
#include "app/report/frame_lines.h"
#include "app/report/summary.h"
#include "core/os/process.h"
#include "core/usage_error.h"

namespace lockstep::cli {
namespace {

constexpr Message kShownWithoutTimes{
    Severity::kError, "no_times",
    R"(--show cannot find a time in "{path}", whose frames have none; give a frame's number)"};
constexpr Message kNotShown{
    Severity::kWarning, "frame_not_shown",
    R"(--show {place} is not among the scored frames of "{path}", which are numbered 0 to {last}{times}; give one of those)"};

void warn_of_frames_not_shown(const report::Results& results, std::span<const video::Length> places,
                              const WarningSink& warn) {
  for (const video::Length& place : places) {
    const auto lacking = std::ranges::find_if(results.renditions, [&](const job::Rendition& rendition) {
      return !report::frame_at(place, rendition, results.subsample);
    });
    if (lacking == results.renditions.end()) continue;
    warn(diagnose(kNotShown, place.seconds ? video::time_text(*place.seconds) : std::to_string(place.frames),
                  lacking->video.path, lacking->frames - 1,
                  lacking->times.empty()
                      ? ""
                      : fmt::format(", from {} to {}", video::time_text(lacking->times.front()),
                                    video::time_text(lacking->times.back()))));
  }
}

// Returns the path of a file that covers all renditions. It can have {name} only if there is just one.
std::string common_path(std::string_view flag, const std::string& pattern,
                        std::span<const std::string> videos) {
  if (!options::names_rendition(pattern)) return pattern;
  if (videos.size() > 1)
    fail_usage("{} writes one file for all renditions, so its path cannot have {{name}}; give a plain name",
               flag);
  return options::rendition_paths(flag, pattern, videos).front();
}

}  // namespace

void check_shown(std::span<const video::Length> shown, std::span<const job::Rendition> renditions) {
  if (std::ranges::none_of(shown, [](const video::Length& place) { return place.seconds.has_value(); }))
    return;
  for (const job::Rendition& rendition : renditions) {
    if (!rendition.video.seconds(0) && rendition.times.empty())
      fail_usage(kShownWithoutTimes, rendition.video.path);
  }
}

std::string line_prefix(std::span<const job::Rendition> renditions, const job::Rendition& rendition) {
  return renditions.size() > 1 ? report::printable(rendition.video.path) + ": " : "";
}

Outputs::Outputs(const options::Arguments& arguments, Console& console, std::span<const std::string> videos,
                 std::vector<std::string> files_read)
    : arguments_(arguments), console_(console) {
  const options::ReportRequest& reports = arguments.reports;
  // A run that overwrote its baseline would let the next one drop just as far again.
  if (reports.gates.baseline) files_read.push_back(*reports.gates.baseline);
  Destinations destinations(files_read);
  const bool lines_are_the_log = reports.lines && !reports.lines_path && arguments.output;
  if (lines_are_the_log && arguments.log_format.value_or(LogFormat::kXml) != LogFormat::kXml) {
    fail_usage(
        "-o cannot be both --jsonl and another format; give the lines a file of their own: --jsonl FILE");
  }
  if (arguments.output) {
    (lines_are_the_log ? streams_ : logs_) =
        destinations.open_each(options::rendition_paths("-o", *arguments.output, videos));
  }
  if (reports.lines && !lines_are_the_log) {
    const std::string path = reports.lines_path.value_or("-");
    const bool one_each = options::names_rendition(path);
    streams_ = destinations.open_each(one_each ? options::rendition_paths("--jsonl", path, videos)
                                               : std::vector{path});
  }
  if (reports.summary)
    summary_ = destinations.open(common_path("--summary", *reports.summary, videos), "summary");
  if (reports.html) html_ = destinations.open(common_path("--html", *reports.html, videos), "report");
  if (reports.maps) maps_.emplace(*reports.maps, videos, files_read);
}

void Outputs::write_frame(std::span<const job::Rendition> renditions, size_t index, uint32_t frame) {
  if (streams_.empty()) return;
  const job::Rendition& rendition = renditions[index];
  streams_[streams_.size() > 1 ? index : 0].append(
      report::frame_line(rendition, report::distinct_name(renditions, rendition), frame,
                         arguments_.precision.value_or(Precision())));
}

bool Outputs::finish(const report::Results& results, const report::Footage& footage) {
  for (options::LogFile& stream : streams_) stream.close();
  for (size_t i = 0; i < results.renditions.size(); ++i) {
    if (!arguments_.output || console_.interactive()) print_scores(results, results.renditions[i]);
    if (logs_.empty()) continue;
    options::write_score_log(logs_[i], results, results.renditions[i],
                             arguments_.log_format.value_or(logs_[i].implied_format()),
                             arguments_.precision.value_or(Precision()));
  }
  if (console_.interactive()) {
    const std::string text = report::summary_text(results);
    if (!text.empty()) console_.print_line("\n" + text.substr(0, text.size() - 1));
  }
  if (summary_) summary_->write(report::summary_json(results));
  // The verdict is said before the pictures are drawn, so that a failure there cannot hide it.
  const std::vector<std::string> missed = report::missed_thresholds(results);
  for (const std::string& line : missed) console_.print_line("vmaf: failed: " + line);

  // Each heat map allocates and frees a few dozen planes.
  if (html_ || maps_) os::keep_freed_memory();
  if (html_) html_->write(report::html_report(results, footage));
  if (maps_) maps_->write(results, footage, console_.sink());
  warn_of_frames_not_shown(results, footage.requested, console_.sink());
  return missed.empty();
}

void Outputs::print_scores(const report::Results& results, const job::Rendition& rendition) const {
  const std::vector<ModelSummary>& summaries = rendition.summaries;
  const Precision precision = arguments_.precision.value_or(Precision::parse("legacy"));
  const std::string prefix = line_prefix(results.renditions, rendition);
  const auto print = [&](std::string_view label, double mean, std::string_view rest = "") {
    console_.print_line(fmt::format("{}{}: {}{}", prefix, label, precision.format(mean), rest));
  };
  for (size_t i = 0; i < summaries.size(); ++i) print(rendition.model_labels[i], summaries[i].score.mean);
  for (size_t i = 0; i < summaries.size(); ++i) {
    if (const std::optional<CollectionScore>& score = summaries[i].collection) {
      print(rendition.model_labels[i], score->bagging,
            fmt::format(", ci.p95: [{}, {}], stddev: {}", precision.format(score->low),
                        precision.format(score->high), precision.format(score->stddev)));
    }
  }
  for (const Column& column : rendition.table.columns()) {
    const std::string& name = column.log_name();
    const auto conditions = rendition.table.conditions().find(name);
    // Without a log, the metrics that were asked for would leave no result. A score's viewing conditions
    // are always printed, since not every format of log has room for them.
    const bool wanted =
        !arguments_.output && (summaries.empty() || std::ranges::count(rendition.feature_columns, name) > 0);
    if (conditions != rendition.table.conditions().end()) {
      print(name, results.clip_score(rendition, name), fmt::format(" ({})", conditions->second));
    } else if (wanted && column.get(0)) {
      print(name, results.clip_score(rendition, name));
    }
  }
}

}  // namespace lockstep::cli
