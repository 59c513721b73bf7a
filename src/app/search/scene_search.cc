#include "app/search/scene_search.h"

#include <algorithm>

#include "app/search/bracket.h"
#include "app/search/final_encode.h"
#include "app/search/messages.h"
#include "app/search/setting_report.h"
#include "core/usage_error.h"

namespace lockstep::search {
namespace {

// A shorter scene is mostly its key frame, and says little about its part of a whole encode.
constexpr uint64_t kShortestScene = 24;

// Returns the probe of each scene's chosen setting. All scenes advance together, so that the encoders stay
// busy.
std::vector<Probe> search_each(Context& context, Prober& prober, std::span<const Scene> scenes) {
  std::vector<Bracket> brackets(scenes.size(), Bracket(context.encoder.levels, context.targets));
  const auto index_of = [&](const Probe& probe) {
    return std::ranges::lower_bound(scenes, probe.trial.segment.scored.first, {}, &Scene::first) -
           scenes.begin();
  };
  for (int round = 1;; ++round) {
    std::vector<Trial> trials;
    for (size_t i = 0; i < scenes.size(); ++i) {
      const double share = static_cast<double>(scenes[i].frames()) / static_cast<double>(scenes.back().end);
      for (const double level : brackets[i].next()) trials.push_back({Segment::of(scenes[i], share), level});
    }
    if (trials.empty()) break;
    for (const Probe& probe : prober.run(trials, fmt::format("round {}", round)))
      brackets[index_of(probe)].add(probe.trial.level, probe.values(context.targets));
  }
  std::vector<Probe> chosen(scenes.size());
  for (const Probe& probe : prober.probes()) {
    if (probe.trial.level == brackets[index_of(probe)].answer()) chosen[index_of(probe)] = probe;
  }
  return chosen;
}

// The trial gets the median scene's level, to which the zones are relative.
Trial with_zones(const Context& context, std::span<const Probe> chosen) {
  Trial trial{context.whole()};
  for (const Probe& probe : chosen) trial.zones.push_back({probe.trial.segment.scored, probe.trial.level});
  std::vector<Zone> sorted = trial.zones;
  std::ranges::sort(sorted, {}, &Zone::level);
  trial.level = sorted[sorted.size() / 2].level;
  return trial;
}

std::string av1an_zones(const Encoder& encoder, const Trial& trial) {
  std::string text;
  for (const auto& [scene, level] : trial.zones)
    text += fmt::format("{} {} {}{}\n", scene.first, scene.end, encoder.av1an_prefix,
                        encoder.setting_text(level));
  return text;
}

Chart scenes_chart(const Context& context, std::span<const Probe> chosen, const Target& target) {
  ChartSeries scenes{"scenes", "dots"};
  for (const Probe& probe : chosen) {
    scenes.points.push_back({probe.bitrate, probe.value(target),
                             fmt::format("from frame {}, {}", probe.trial.segment.scored.first,
                                         context.encoder.describe(probe.trial.level))});
  }
  return {target.name(), {scenes}, target.threshold().limit};
}

}  // namespace

Answer search_scenes(Context& context, Prober& prober) {
  const Request& request = context.request;
  const Encoder& encoder = context.encoder;
  if (request.encode && !takes_zones(encoder)) fail_usage(kNoZones, encoder.name);
  if (request.zones && encoder.av1an_prefix.empty()) fail_usage(kNoAv1anEncoder, encoder.name);
  if (const std::optional<std::string> what = context.command.user_arguments().dependent_on_time())
    fail_usage(kScenesDependOnTime, *what);
  const std::vector<Probe> chosen =
      search_each(context, prober, find_scenes(context.survey(), kShortestScene));
  const Trial trial = with_zones(context, chosen);
  const std::string effort = effort_text(context, prober.probes(), "single scenes");
  std::vector<Probe> encodes;
  if (request.encode)
    encodes =
        make_final_encode(context, prober, trial, [](const Probe& missed) { return missed.trial.level; });
  const Estimate estimate = encodes.empty() ? Estimate::pooled(chosen, context.targets, trial.level)
                                            : Estimate::measured(encodes.back(), context.targets);

  const auto misses = [&](const Probe& probe) {
    return !Estimate::measured(probe, context.targets).meets(context.targets);
  };
  const auto missed = std::ranges::count_if(chosen, misses);
  Document document = start_document(context, "Search by scene");
  document.met = missed == 0 && (encodes.empty() || estimate.meets(context.targets));
  document.verdict =
      missed > 0 ? fmt::format("{} of {} scenes cannot reach {} with {}, and have the nearest setting",
                               missed, chosen.size(), targets_text(context), encoder.name)
                 : fmt::format("{} has a setting for each scene that reaches {}{}", encoder.name,
                               targets_text(context), document.met ? "" : ", but the whole encode misses it");
  add_facts(document, context, estimate);
  if (encodes.empty()) document.facts.front().second += " on each scene alone";
  document.facts.emplace_back("search", effort);
  for (const Target& target : context.targets)
    document.charts.push_back(scenes_chart(context, chosen, target));
  document.tables = {{"Scenes", probes_table(context, chosen).rows, /*brief=*/true},
                     probes_table(context, prober.probes())};

  Json search = describe_request(context);
  search.update({{"method", "scenes"}, {"met", document.met}});
  search.update(describe_estimate(context, estimate));
  search["command"] = nullptr;
  search["scenes"] = describe_probes(context, chosen);
  search["zones"] = Json::object();
  if (takes_zones(encoder)) {
    document.commands = {
        context.command_line(trial, request.encode.value_or(context.suggested_name("scenes")))};
    search["command"] = document.commands.front();
    search["zones"][encoder.name == "libx264" ? "x264" : "x265"] = zones_option(trial);
  }
  const std::string zones = encoder.av1an_prefix.empty() ? "" : av1an_zones(encoder, trial);
  if (!zones.empty()) search["zones"]["av1an"] = zones;
  search["probes"] = describe_probes(context, prober.probes());
  search["encodes"] = describe_probes(context, encodes);
  Json members = describe_source(context);
  members["search"] = search;
  Answer answer = document.answer(members);
  answer.zones = zones;
  return answer;
}

}  // namespace lockstep::search
