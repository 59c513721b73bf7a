// Computes how many bits each group of encodes takes compared with the anchor, for each score and clip.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "app/search/bjontegaard.h"
#include "app/search/curves.h"
#include "app/search/document.h"
#include "app/search/messages.h"
#include "core/fail.h"
#include "core/nearest_name.h"

namespace lockstep::search {
namespace {

// The common test conditions of ITU-T and of AOM ask for at least this many points on a curve.
constexpr size_t kLeastPoints = 4;

// Holds a BD-rate and a BD-quality. The quality is NaN if the curves share no range of bitrates.
struct Difference {
  double rate = 0;
  double quality = 0;
};

// The outer key is the clip, and the inner key is the group.
using Differences = std::map<std::string, std::map<std::string, Difference>>;

std::string_view nearest_score(const ScoredEncode& encode, const std::string& typed) {
  std::vector<std::string_view> names;
  for (const auto& [name, value] : encode.scores) {
    if (std::isfinite(value)) names.emplace_back(name);
  }
  return nearest_name(typed, names);
}

class Comparison {
 public:
  Comparison(const Request& request, const FrontEnd& front_end)
      : front_end_(front_end), anchor_(request.anchor) {
    curves_ = read_curves(request, front_end, [this](const Diagnostic& warning) { warn(warning); });
    find_groups();
    if (request.group == "codec") warn_of_mixed_group();
    const bool named = !request.scores.empty();
    for (const std::string& score : named ? request.scores : curves_.scores) {
      try {
        results_.emplace_back(score, compare_all(score));
      } catch (const Error& error) {
        // A failure in a secondary score that nobody asked for must not withhold the main result.
        if (named || results_.empty()) throw;
        warn(diagnose(kScoreLeftOut, score, error.what()));
      }
    }
    if (results_.empty()) fail("the summaries have no score of quality; name one with --score");
  }

  Answer answer() const {
    Document document{.kind = "Comparison",
                      .subject = fmt::format("{} against {}", fmt::join(groups_, ", "), anchor_),
                      .verdict = verdict(),
                      .warnings = warnings_};
    document.tables = {table("BD-rate", &Difference::rate, "%"),
                       table("BD-quality", &Difference::quality, ""), encodes_table()};
    Json members{{"score", results_.front().first}, {"anchor", anchor_}};
    for (const auto& [score, differences] : results_) {
      for (const std::string& group : groups_) {
        members["bd_rate"][group][score] = mean(differences, group, &Difference::rate);
        members["bd_quality"][group][score] = mean(differences, group, &Difference::quality);
      }
      for (const auto& [clip, of_groups] : differences) {
        document.charts.push_back(chart(clip, score));
        for (const auto& [group, difference] : of_groups) {
          members["clips"][clip]["bd_rate"][group][score] = difference.rate;
          members["clips"][clip]["bd_quality"][group][score] = difference.quality;
        }
      }
    }
    return document.answer(members);
  }

 private:
  void warn(const Diagnostic& warning) {
    warnings_.push_back(warning.message);
    front_end_.hooks.report(warning);
  }

  // Warns if a group has several encodes from each of two folders, since those are probably two presets. One
  // folder for each bitrate is common, and gets no warning.
  void warn_of_mixed_group() {
    for (const auto& [clip, groups] : curves_.clips) {
      for (const auto& [group, encodes] : groups) {
        std::map<std::string, int> counts;
        for (const ScoredEncode& encode : encodes) ++counts[encode.folder()];
        std::erase_if(counts, [](const auto& folder) { return folder.second < 2; });
        if (counts.size() < 2) continue;
        warn(diagnose(kMixedGroup, group, counts.begin()->first, counts.rbegin()->first));
        return;
      }
    }
  }

  void find_groups() {
    for (const auto& [clip, groups] : curves_.clips) {
      for (const auto& [group, encodes] : groups) groups_.insert(group);
    }
    if (groups_.size() == 1) fail(kOneGroup, *groups_.begin());
    if (!groups_.contains(anchor_)) fail(kUnknownAnchor, anchor_, fmt::to_string(fmt::join(groups_, ", ")));
    // Every group needs a curve for every clip, since averages over different clips cannot be compared.
    for (auto& [clip, groups] : curves_.clips) {
      for (const std::string& group : groups_) {
        if (groups[group].size() < kLeastPoints)
          fail(kTooFewPoints, group, groups[group].size(), clip, kLeastPoints);
      }
    }
    groups_.erase(anchor_);
  }

  std::vector<RatePoint> curve(const std::string& clip, const std::string& group,
                               const std::string& score) const {
    const std::vector<ScoredEncode>& encodes = curves_.clips.at(clip).at(group);
    std::vector<RatePoint> points;
    for (const ScoredEncode& encode : encodes) {
      if (!encode.scores.contains(score) || !std::isfinite(encode.scores.at(score)))
        fail(kScoreAbsent, encode.path, encode.summary, score, nearest_score(encode, score));
      const RatePoint point{encode.bitrate, encode.scores.at(score)};
      const double sign = curves_.lower_is_better.at(score) ? -1 : 1;
      if (!points.empty() &&
          (point.bitrate == points.back().bitrate || sign * point.score <= sign * points.back().score))
        fail(kNotMonotonic, score, group, clip, encode.path, encodes[points.size() - 1].path);
      points.push_back(point);
    }
    return points;
  }

  Differences compare_all(const std::string& score) const {
    Differences differences;
    for (const auto& [clip, groups] : curves_.clips) {
      const std::vector<RatePoint> anchor = curve(clip, anchor_, score);
      for (const std::string& group : groups_) {
        const std::vector<RatePoint> test = curve(clip, group, score);
        const std::optional<double> rate = bd_rate(anchor, test);
        if (!rate)
          fail(kNoOverlap, score, clip, group, test.front().score, test.back().score, anchor_,
               anchor.front().score, anchor.back().score);
        differences[clip][group] = {*rate, bd_quality(anchor, test).value_or(NAN)};
      }
    }
    return differences;
  }

  static double mean(const Differences& differences, const std::string& group, double Difference::*member) {
    double sum = 0;
    for (const auto& [clip, of_groups] : differences) sum += of_groups.at(group).*member;
    return sum / static_cast<double>(differences.size());
  }

  std::string verdict() const {
    const auto& [score, differences] = results_.front();
    std::vector<std::string> parts;
    for (const std::string& group : groups_) {
      const double rate = mean(differences, group, &Difference::rate);
      parts.push_back(
          fmt::format("{} takes {:.1f}% {} bits", group, std::abs(rate), rate < 0 ? "fewer" : "more"));
    }
    return fmt::format("For the same {} as {}, {}", score, anchor_, fmt::join(parts, "; "));
  }

  Table table(std::string title, double Difference::*member, std::string_view unit) const {
    const auto text = [&](double value) {
      return std::isnan(value) ? "-" : fmt::format("{:+.{}f}{}", value, unit.empty() ? 4 : 2, unit);
    };
    Table table{std::move(title), {{"group, clip"}}, /*brief=*/true};
    for (const auto& [score, differences] : results_) table.rows.front().push_back(score);
    for (const std::string& group : groups_) {
      for (const auto& [clip, groups] : curves_.clips) {
        report::Row& row = table.rows.emplace_back(report::Row{fmt::format("{}, {}", group, clip)});
        for (const auto& [score, differences] : results_)
          row.push_back(text(differences.at(clip).at(group).*member));
      }
      if (curves_.clips.size() == 1) continue;
      report::Row& row = table.rows.emplace_back(report::Row{group + ", average"});
      for (const auto& [score, differences] : results_) row.push_back(text(mean(differences, group, member)));
    }
    return table;
  }

  Table encodes_table() const {
    Table table{"Encodes", {{"encode", "group", "bitrate"}}};
    for (const auto& [score, differences] : results_) table.rows.front().push_back(score);
    for (const auto& [clip, groups] : curves_.clips) {
      for (const auto& [group, encodes] : groups) {
        for (const ScoredEncode& encode : encodes) {
          report::Row& row =
              table.rows.emplace_back(report::Row{encode.path, group, report::bitrate_text(encode.bitrate)});
          for (const auto& [score, differences] : results_)
            row.push_back(report::score_text(encode.scores.at(score)));
        }
      }
    }
    return table;
  }

  Chart chart(const std::string& clip, const std::string& score) const {
    Chart chart{fmt::format("{} of {}", score, clip)};
    for (const auto& [group, encodes] : curves_.clips.at(clip)) {
      ChartSeries& series = chart.series.emplace_back(ChartSeries{group, "line"});
      for (const ScoredEncode& encode : encodes)
        series.points.push_back(
            {encode.bitrate, encode.scores.at(score), std::filesystem::path(encode.path).stem().string()});
    }
    return chart;
  }

  const FrontEnd& front_end_;
  std::string anchor_;
  Curves curves_;
  // The anchor is not among these groups.
  std::set<std::string> groups_;
  // There is one result for each score.
  std::vector<std::pair<std::string, Differences>> results_;
  std::vector<std::string> warnings_;
};

}  // namespace

Answer compare_summaries(const Request& request, const FrontEnd& front_end) {
  return Comparison(request, front_end).answer();
}

}  // namespace lockstep::search
