#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <utility>

#include "app/report/summary.h"
#include "app/report/text_table.h"

namespace lockstep::report {
namespace {

constexpr size_t kMomentsShown = 3;

std::string moment_text(const Moment& moment) {
  if (!moment.seconds) return fmt::format("{} at frame {}", score_text(moment.score), moment.frame);
  return fmt::format("{} at {} (frame {})", score_text(moment.score), video::time_text(*moment.seconds),
                     moment.frame);
}

std::string table_of(const Results& results, const std::string& score) {
  const job::Rendition& first = results.renditions.front();
  const std::array tails =
      direction_of(first, score) == Better::kLower ? std::array{"p95", "p99"} : std::array{"p5", "p1"};
  std::vector<Row> rows{{printable(score), "size", "bitrate",
                         aggregate_of(first, score).empty() ? "mean" : "clip", "harmonic", tails[0],
                         tails[1]}};
  for (const job::Rendition& rendition : results.renditions) {
    const Format& format = rendition.video.format;
    Row& row = rows.emplace_back(Row{"  " + printable(distinct_name(results.renditions, rendition)),
                                     fmt::format("{}x{}", format.width, format.height),
                                     bitrate_text(rendition.bitrate)});
    if (rendition.table.find(score) == nullptr) continue;
    const Distribution distribution = results.distribution(rendition, score);
    row.push_back(score_text(results.clip_score(rendition, score)));
    for (const char* name : {"harmonic_mean", tails[0], tails[1]})
      row.push_back(score_text(distribution.statistic(name)));
    if (rendition.table.conditions().contains(score)) row.push_back(rendition.table.conditions().at(score));
  }
  return aligned(rows);
}

std::string worst_of(const Results& results) {
  std::vector<Row> rows;
  for (const job::Rendition& rendition : results.renditions) {
    Row row{"  " + printable(distinct_name(results.renditions, rendition))};
    for (const Moment& moment : results.worst_moments(rendition, results.main_score())) {
      if (row.size() <= kMomentsShown) row.push_back(moment_text(moment));
    }
    if (row.size() > 1) rows.push_back(std::move(row));
  }
  if (rows.empty()) return "";
  return fmt::format(
      "\n{} moments of {}\n{}",
      direction_of(results.renditions.front(), results.main_score()) == Better::kNeither ? "lowest" : "worst",
      printable(results.main_score()), aligned(rows));
}

// Each kind of finding takes only one line, since the notes that were printed earlier have the details.
std::string findings_of(const Results& results) {
  std::vector<Row> rows{{"findings", "", "places", "frames", "first at"}};
  for (const job::Rendition& rendition : results.renditions) {
    std::vector<std::string_view> listed;
    for (const video::Finding& first : rendition.findings) {
      const std::string& code = first.diagnostic.code;
      if (std::ranges::count(listed, code) > 0) continue;
      listed.emplace_back(code);
      uint64_t places = 0;
      uint64_t frames = 0;
      for (const video::Finding& finding : rendition.findings) {
        if (finding.diagnostic.code != code || finding.side != first.side) continue;
        ++places;
        frames += finding.span.frames;
      }
      rows.push_back({"  " + printable(distinct_name(results.renditions, rendition)), code,
                      fmt::to_string(places), fmt::to_string(frames),
                      first.span.start ? video::time_text(*first.span.start)
                                       : fmt::format("frame {}", first.span.first)});
    }
  }
  return rows.size() > 1 ? "\n" + aligned(rows) : "";
}

std::string miss_text(const Verdict& verdict) {
  const Threshold& threshold = verdict.threshold;
  const auto rounded = [](double value) { return fmt::format("{:.4f}", value); };
  // A near miss needs every digit, or it would read as "93.0000, below 93".
  const bool is_near = rounded(verdict.value) == rounded(threshold.limit);
  const auto text = [&](double value) { return is_near ? fmt::to_string(value) : rounded(value); };
  const std::string measured =
      fmt::format("the {} of {} is {}", threshold.statistic == "clip" ? "clip's score" : threshold.statistic,
                  printable(threshold.score), text(verdict.value));
  if (!verdict.baseline) return fmt::format("{}, {} {}", measured, threshold.side_name(), threshold.limit);
  return fmt::format("{}, which is more than {:g} {} the baseline's {}", measured,
                     std::abs(threshold.limit - *verdict.baseline), threshold.side_name(),
                     text(*verdict.baseline));
}

}  // namespace

std::string printable(std::string_view name) {
  const std::string quoted = fmt::format("{:?}", name);
  return quoted.substr(1, quoted.size() - 2);
}

std::string without_controls(std::string_view text) {
  std::string plain;
  for (const char letter : text) {
    const bool control = std::iscntrl(static_cast<unsigned char>(letter)) != 0 && letter != '\n';
    plain += control ? printable({&letter, 1}) : std::string(1, letter);
  }
  return plain;
}

std::string summary_text(const Results& results) {
  if (results.main_score().empty()) return "";
  const job::Rendition& first = results.renditions.front();
  std::string text = table_of(results, results.main_score());
  for (size_t i = 1; i < first.model_names.size(); ++i)
    text += "\n" + table_of(results, first.model_names[i]);
  return text + worst_of(results) + findings_of(results);
}

std::vector<std::string> missed_thresholds(const Results& results) {
  std::vector<std::string> lines;
  for (const job::Rendition& rendition : results.renditions) {
    std::string obstacle;
    for (const Verdict& verdict : results.verdicts(rendition)) {
      if (!verdict.obstacle.empty() && std::exchange(obstacle, verdict.obstacle) != verdict.obstacle)
        lines.push_back(fmt::format("{:?}: {}", rendition.video.path, obstacle));
      if (!verdict.within_limit())
        lines.push_back(fmt::format("{:?}: {}", rendition.video.path, miss_text(verdict)));
    }
  }
  return lines;
}

}  // namespace lockstep::report
