// Finds the cheapest setting that meets the targets, on the whole source or on samples of it.
#include <algorithm>

#include "app/search/bracket.h"
#include "app/search/final_encode.h"
#include "app/search/sample_model.h"
#include "app/search/scene_search.h"
#include "app/search/setting_report.h"

namespace lockstep::search {
namespace {

// More samples would narrow the uncertainty below the error that short encodes have anyway.
constexpr unsigned kMostSamples = 80;

struct Result {
  Estimate chosen;
  std::vector<Estimate> curve;
  std::function<double(const Probe& missed)> better_level;
};

Result search_whole(Context& context, Prober& prober) {
  const Levels& levels = context.encoder.levels;
  Bracket bracket(levels, context.targets);
  Result result;
  for (std::vector<double> next = bracket.next(); !next.empty(); next = bracket.next()) {
    std::vector<Trial> trials;
    trials.reserve(next.size());
    for (const double level : next) trials.push_back({context.whole(), level});
    for (const Probe& probe : prober.run(trials, "encoding " + context.encoder.describe(next.front()))) {
      result.curve.push_back(Estimate::measured(probe, context.targets));
      bracket.add(probe.trial.level, result.curve.back().values);
    }
  }
  result.chosen = *std::ranges::find(result.curve, bracket.answer(), &Estimate::level);
  result.better_level = [&levels](const Probe& missed) {
    return levels.nearest(missed.trial.level - levels.step, levels.step);
  };
  return result;
}

Result search_samples(Context& context, Prober& prober, std::vector<Segment> samples) {
  const Levels& levels = context.encoder.levels;
  SampleModel model(levels, context.targets, std::move(samples));
  int round = 0;
  for (std::vector<Trial> trials = model.next(); !trials.empty(); trials = model.next()) {
    for (const Probe& probe : prober.run(trials, fmt::format("samples, round {}", ++round))) model.add(probe);
  }
  Result result{.chosen = model.predict(model.answer())};
  for (const double doublings : {-0.5, -0.25, 0.0, 0.25, 0.5})
    result.curve.push_back(
        model.predict(levels.nearest(result.chosen.level + doublings * levels.doubling, levels.fine_step)));
  // Aiming one step better than the corrected answer makes a third encode rare.
  result.better_level = [&levels, model](const Probe& missed) mutable {
    model.calibrate(missed);
    const double margin = levels.fine_step < levels.step ? levels.fine_step : 0;
    return levels.nearest(std::min(model.answer() - margin, missed.trial.level - levels.fine_step),
                          levels.fine_step);
  };
  return result;
}

Chart curve_chart(const Context& context, const Result& result, size_t target, bool sampled) {
  const auto point = [&](const Estimate& estimate) {
    return ChartPoint{estimate.bitrate, estimate.values[target], context.encoder.describe(estimate.level)};
  };
  ChartSeries curve{context.encoder.name + (sampled ? ", predicted" : ""), "line"};
  for (const Estimate& estimate : result.curve) curve.points.push_back(point(estimate));
  return {context.targets[target].name(),
          {curve, {"chosen", "chosen", {point(result.chosen)}}},
          context.targets[target].threshold().limit};
}

std::string verdict_of(const Context& context, const Estimate& chosen, bool reachable) {
  const Encoder& encoder = context.encoder;
  const std::string setting = encoder.describe(chosen.level);
  if (!reachable)
    return fmt::format("{} cannot reach {}; the nearest is {}", encoder.name, targets_text(context), setting);
  if (!chosen.meets(context.targets))
    return fmt::format("{} with {} misses {}", encoder.name, setting, targets_text(context));
  return fmt::format(
      "{} with {} reaches {}{}", encoder.name, setting, targets_text(context),
      chosen.level == encoder.levels.worst ? ", and is the cheapest setting in the range" : "");
}

}  // namespace

Answer find_setting(const job::Settings& settings, const Request& request, const FrontEnd& front_end) {
  if (request.encode) check_encode_path(*request.encode);
  Context context(settings, request, front_end);
  if (request.encode) rehearse_final_encode(context);
  Prober prober(context);
  if (request.per_scene) return search_scenes(context, prober);

  const std::vector<Segment> segments = context.segments(kMostSamples);
  const bool sampled = segments.size() > 1;
  Result result = sampled ? search_samples(context, prober, segments) : search_whole(context, prober);
  const Estimate predicted = result.chosen;
  const bool reachable = predicted.meets(context.targets);
  const std::string effort = effort_text(
      context, prober.probes(), sampled ? fmt::format("{} samples", segments.size()) : "the whole source");
  std::vector<Probe> encodes;
  if (request.encode) {
    const auto as_it_is = [](const Probe& missed) { return missed.trial.level; };
    encodes = make_final_encode(context, prober, {context.whole(), predicted.level},
                                reachable ? result.better_level : as_it_is);
    result.chosen = Estimate::measured(encodes.back(), context.targets);
  }

  Document document = start_document(context, "Search");
  document.met = result.chosen.meets(context.targets);
  document.verdict = verdict_of(context, result.chosen, reachable || document.met);
  add_facts(document, context, result.chosen);
  document.facts.emplace_back("search", effort);
  if (request.encode) document.facts.emplace_back("encode", *request.encode);
  for (size_t i = 0; i < context.targets.size(); ++i)
    document.charts.push_back(curve_chart(context, result, i, sampled));
  document.tables = {probes_table(context, prober.probes())};
  const std::string name = context.suggested_name(context.encoder.name);
  document.commands = {
      context.command_line({context.whole(), result.chosen.level}, request.encode.value_or(name))};

  Json search = describe_request(context);
  search.update({{"method", sampled ? "samples" : "whole"}, {"met", document.met}});
  search.update(describe_estimate(context, result.chosen));
  search.update({{"command", document.commands.front()},
                 {"probes", describe_probes(context, prober.probes())},
                 {"encodes", describe_probes(context, encodes)}});
  Json members = describe_source(context);
  members["search"] = search;
  return document.answer(members);
}

}  // namespace lockstep::search
