// Finds the sizes and settings that are worth shipping.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/search/prober.h"
#include "app/search/rungs.h"
#include "app/search/setting_report.h"
#include "core/fail.h"
#include "core/usage_error.h"

namespace lockstep::search {
namespace {

// Every point has the same samples, so their errors largely cancel between points.
constexpr unsigned kSamplesPerPoint = 24;
constexpr double kUsualTopScore = 95;

std::vector<video::Size> ladder_sizes(const Request& request, const Format& source) {
  // SVT-AV1 refuses smaller pictures.
  constexpr int kLeastSide = 64;
  // A sixth of the source is tried only if its shorter side has this many samples, as it does for 2160p.
  constexpr int kLeastSixth = 360;
  std::vector<video::Size> sizes = request.sizes;
  if (sizes.empty()) {
    const int shorter = std::min(source.width, source.height);
    for (const double share : {1.0, 2.0 / 3, 1.0 / 2, 1.0 / 3, 1.0 / 4, 1.0 / 6}) {
      if (share == 1 || share * shorter >= (share < 1.0 / 4 ? kLeastSixth : kLeastSide))
        sizes.push_back(
            {0, share == 1 ? source.height : 2 * static_cast<int>(std::lround(share * source.height / 2))});
    }
  }
  std::ranges::sort(sizes, std::greater(),
                    [](const video::Size& size) { return std::pair(size.height, size.width); });
  sizes.erase(std::ranges::unique(sizes).begin(), sizes.end());
  for (video::Size& size : sizes) {
    if (size.height > source.height || size.width > source.width)
      fail_usage("--sizes: a height of {} would enlarge the source, which is {}x{}", size.height,
                 source.width, source.height);
    if (size.height == source.height && (size.width == 0 || size.width == source.width)) size = {};
  }
  return sizes;
}

std::vector<double> levels_between(const Levels& levels, double best, double worst, double step,
                                   double grid) {
  // This tolerance keeps rounding errors from dropping the last level.
  const double tolerance = step / 1000;
  std::vector<double> all;
  for (int i = 0; best + i * step <= worst + tolerance; ++i)
    all.push_back(levels.nearest(best + i * step, grid));
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

// Unless the request says otherwise, the grid has nine levels, from well above the usual quality to a sixth
// of the usual bitrate.
std::vector<double> grid_levels(const Request& request, const Levels& levels) {
  constexpr int kIntervals = 8;
  // The grid reaches this far to each side of the usual level, where `doubling` halves the bitrate.
  const double reach_to_best = levels.doubling * 4 / 3;
  const double reach_to_worst = levels.doubling * 8 / 3;
  const double best =
      request.quality_range ? levels.best : levels.nearest(levels.usual - reach_to_best, levels.step);
  const double worst =
      request.quality_range ? levels.worst : levels.nearest(levels.usual + reach_to_worst, levels.step);
  std::vector<double> grid = levels_between(
      levels, best, worst, request.quality_step.value_or((worst - best) / kIntervals), levels.step);
  if (grid.size() < 2) fail_usage("--quality_step leaves only one setting; give a smaller one");
  return grid;
}

class Ladder {
 public:
  explicit Ladder(Context& context)
      : context_(context),
        target_(context.targets.front()),
        sizes_(ladder_sizes(context.request, context.source.info().format)),
        grid_(grid_levels(context.request, context.encoder.levels)),
        segments_(context.segments(kSamplesPerPoint)),
        prober_(context),
        search_(sizes_.size(), grid_, target_),
        examples_(sizes_.size()) {}

  void find_hull() {
    for (std::vector<GridPoint> next = search_.next(); !next.empty(); next = search_.next()) measure(next);
  }

  // Encodes the largest size at ever better levels beyond the grid, until a point satisfies `is_enough`.
  void extend_until(const std::function<bool(const GridPoint&)>& is_enough) {
    const Levels& levels = context_.encoder.levels;
    for (double level = grid_.front();
         level > levels.best && std::ranges::none_of(search_.measured(), is_enough);) {
      level = levels.nearest(level - std::max(levels.doubling / 2, levels.step), levels.step);
      measure({{.size = 0, .level = level}});
    }
  }

  Rungs choose_rungs() const {
    constexpr double kNoticeableVmaf = 6;
    constexpr double kUsualSteps = 10;
    const Request& request = context_.request;
    const Levels& levels = context_.encoder.levels;
    const std::vector<GridPoint> candidates = search_.interpolate(
        levels_between(levels, levels.best, levels.worst, levels.fine_step, levels.fine_step),
        HullSearch::Reach::kBetween);
    if (!request.bitrates.empty()) return rungs_by_bitrate(candidates, target_, request.bitrates);
    const auto [least, most] = std::ranges::minmax(candidates, {}, &GridPoint::score);
    const double usual_step = target_.of_model() ? kNoticeableVmaf : (most.score - least.score) / kUsualSteps;
    return rungs_by_quality(candidates, target_, request.rung_step.value_or(usual_step), request.rungs);
  }

  Answer answer(const Rungs& rungs) const;

 private:
  void measure(std::vector<GridPoint> points) {
    std::vector<Trial> trials;
    for (const GridPoint& point : points) {
      for (const Segment& segment : segments_) trials.push_back({segment, point.level, sizes_[point.size]});
    }
    const size_t done = search_.measured().size();
    const std::vector<Probe> probes =
        prober_.run(trials, fmt::format("points {} to {}", done + 1, done + points.size()));
    for (size_t i = 0; i < points.size(); ++i) {
      const auto own = std::span(probes).subspan(i * segments_.size(), segments_.size());
      const Estimate estimate = Estimate::pooled(own, context_.targets, points[i].level);
      if (!std::isfinite(estimate.values.front()))
        fail("{} is not a number at {}; give --target another score or statistic", target_.name(),
             label(points[i]));
      search_.add({points[i].size, points[i].level, estimate.bitrate, estimate.values.front()});
      examples_[points[i].size] = own.front();
    }
  }

  std::string size_text(size_t size) const {
    return fmt::format("{}x{}", examples_[size].width, examples_[size].height);
  }
  std::string label(const GridPoint& point) const { return context_.encoder.describe(point.level); }

  std::string command(const GridPoint& rung) const {
    const std::string ending =
        fmt::format("{}p_{}", examples_[rung.size].height, context_.encoder.setting_text(rung.level));
    return context_.command_line({context_.whole(), rung.level, sizes_[rung.size]},
                                 context_.suggested_name(ending));
  }

  Table table(std::string title, std::span<const GridPoint> points) const {
    Table table{std::move(title), {{"size", context_.encoder.setting_name(), "bitrate", target_.name()}}};
    for (const GridPoint& point : points) {
      table.rows.push_back({size_text(point.size), context_.encoder.setting_text(point.level),
                            report::bitrate_text(point.bitrate), report::score_text(point.score)});
    }
    return table;
  }

  Chart chart(std::span<const GridPoint> hull, const Rungs& rungs) const {
    Chart chart{target_.name()};
    for (size_t size = 0; size < sizes_.size(); ++size) chart.series.push_back({size_text(size), "line"});
    for (const GridPoint& point : search_.measured())
      chart.series[point.size].points.push_back(
          {point.bitrate, point.score, context_.encoder.setting_text(point.level)});
    chart.series.push_back({"convex hull", "hull"});
    for (const GridPoint& point : hull) chart.series.back().points.push_back({point.bitrate, point.score});
    chart.series.push_back({"rungs", "chosen"});
    for (const GridPoint& rung : rungs.points)
      chart.series.back().points.push_back(
          {rung.bitrate, rung.score, fmt::format("{}p, {}", examples_[rung.size].height, label(rung))});
    return chart;
  }

  Json describe(std::span<const GridPoint> points) const {
    Json all = Json::array();
    for (const GridPoint& point : points) {
      all.push_back({{"width", examples_[point.size].width},
                     {"height", examples_[point.size].height},
                     {"value", setting_json(context_, point.level)},
                     {"bitrate", point.bitrate},
                     {"scores", {{target_.name(), point.score}}}});
    }
    return all;
  }

  Context& context_;
  const Target& target_;
  std::vector<video::Size> sizes_;
  std::vector<double> grid_;
  std::vector<Segment> segments_;
  Prober prober_;
  HullSearch search_;
  // One probe of each size is kept, for the dimensions and the codec that FFmpeg produced.
  std::vector<Probe> examples_;
};

Answer Ladder::answer(const Rungs& rungs) const {
  const std::vector<GridPoint> hull = convex_hull(search_.measured(), target_);
  const bool sampled = segments_.size() > 1;
  Document document = start_document(context_, "Ladder");
  document.met = rungs.met;
  document.verdict = fmt::format("{} rung{} for {}", rungs.points.size(), rungs.points.size() == 1 ? "" : "s",
                                 context_.encoder.name);
  if (!rungs.met) {
    document.verdict += context_.request.bitrates.empty()
                            ? fmt::format(", of which none reaches {}", targets_text(context_))
                            : ", of which none is as small as the lowest bitrate; add smaller --sizes";
  } else if (rungs.points.size() < context_.request.bitrates.size()) {
    document.verdict += ", since some of the bitrates have the same best encode";
  }
  const auto beyond = static_cast<size_t>(std::ranges::count_if(
      search_.measured(), [&](const GridPoint& point) { return point.level < grid_.front(); }));
  document.facts = {
      {"grid", fmt::format("{} of {} points encoded{}", search_.measured().size() - beyond,
                           sizes_.size() * grid_.size(),
                           beyond > 0 ? fmt::format(", and {} beyond it for the top rung", beyond) : "")},
      {"search", effort_text(context_, prober_.probes(),
                             sampled ? fmt::format("{} samples", segments_.size()) : "the whole source")}};
  document.charts = {chart(hull, rungs)};
  document.tables = {table("Rungs, by interpolation", rungs.points), table("Convex hull", hull),
                     table("Encoded points", search_.measured())};
  document.tables.front().brief = true;

  Json ladder = describe_request(context_);
  ladder.update({{"method", sampled ? "samples" : "whole"},
                 {"codec", examples_.front().codec},
                 {"rungs", describe(rungs.points)}});
  for (size_t i = 0; i < rungs.points.size(); ++i)
    ladder["rungs"][i]["command"] = document.commands.emplace_back(command(rungs.points[i]));
  for (size_t size = 0; size < sizes_.size(); ++size)
    ladder["grid"]["sizes"].push_back({{"width", examples_[size].width}, {"height", examples_[size].height}});
  for (const double level : grid_) ladder["grid"]["values"].push_back(setting_json(context_, level));
  ladder.update({{"hull", describe(hull)},
                 {"points", describe(search_.measured())},
                 {"probes", describe_probes(context_, prober_.probes())}});
  Json members = describe_source(context_);
  members["ladder"] = ladder;
  return document.answer(members);
}

}  // namespace

Answer find_ladder(const job::Settings& settings, const Request& request, const FrontEnd& front_end) {
  Request completed = request;
  if (request.targets.empty()) completed.targets = {{.limit = kUsualTopScore}};
  Context context(settings, completed, front_end);
  Ladder ladder(context);
  ladder.find_hull();
  if (!request.bitrates.empty()) {
    ladder.extend_until(
        [&](const GridPoint& point) { return point.bitrate >= std::ranges::max(request.bitrates); });
  } else if (!request.targets.empty()) {
    ladder.extend_until([&](const GridPoint& point) { return context.targets.front().met_by(point.score); });
  }
  Rungs rungs = ladder.choose_rungs();
  rungs.met |= request.targets.empty() && request.bitrates.empty();
  return ladder.answer(rungs);
}

}  // namespace lockstep::search
