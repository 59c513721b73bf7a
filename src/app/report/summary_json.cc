#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/report/summary.h"
#include "core/arithmetic.h"

namespace lockstep::report {
namespace {

using Json = nlohmann::ordered_json;

Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

const char* chroma_text(Chroma chroma) {
  switch (chroma) {
    case Chroma::k400: return "4:0:0";
    case Chroma::k420: return "4:2:0";
    case Chroma::k422: return "4:2:2";
    case Chroma::k444: break;
  }
  return "4:4:4";
}

Json describe(const Format& format) {
  return {{"width", format.width},
          {"height", format.height},
          {"depth", format.depth},
          {"chroma", chroma_text(format.chroma)}};
}

Json describe(const Distribution& distribution) {
  Json json;
  for (const char* name : {"mean", "harmonic_mean", "min", "p1", "p5", "median", "p95", "p99", "max"})
    json[name] = distribution.statistic(name);
  return json;
}

Json describe(Better better) {
  if (better == Better::kNeither) return nullptr;
  return better == Better::kHigher ? "higher" : "lower";
}

Json describe(const Diagnostic& diagnostic) {
  Json fields = Json::object();
  for (const auto& [name, value] : diagnostic.fields)
    fields[name] = std::visit([](const auto& held) { return Json(held); }, value);
  return {{"severity", name_of(diagnostic.severity)},
          {"code", diagnostic.code},
          {"fields", fields},
          {"message", diagnostic.message}};
}

Json describe(const video::Finding& finding) {
  Json json = describe(finding.diagnostic);
  json.update({{"video", name_of(finding.side)},
               {"first_frame", finding.span.first},
               {"frames", finding.span.frames},
               {"start", or_null(finding.span.start)},
               {"end", or_null(finding.span.end)}});
  return json;
}

// Chunks of older formats have no map.
Json describe(const video::FrameMap& map) {
  Json json;
  for (const video::Run& run : map.runs())
    json.push_back({{"reference", run.reference},
                    {"distorted", run.distorted},
                    {"length", run.length},
                    {"step", run.step}});
  return json;
}

Json describe(const Results& results, const job::Rendition& rendition, const video::Scene& scene) {
  const auto first = static_cast<uint32_t>(scene.first);
  const auto end = static_cast<uint32_t>(scene.end);
  std::optional<double> end_time = time_of(rendition, end - 1);
  if (end_time) end_time = time_of(rendition, end).value_or(*end_time + 1 / frames_per_second(rendition));
  Json json{{"first_frame", first},
            {"frames", scene.frames()},
            {"start", or_null(time_of(rendition, first))},
            {"end", or_null(end_time)},
            {"scores", Json::object()}};
  // Subsampling may leave a short scene without a scored frame.
  const uint32_t step = results.range(rendition).step();
  if (round_up(scene.first, uint64_t{step}) >= scene.end) return json;
  for (const std::string& name : requested_scores(rendition, rendition.model_names)) {
    const Column* column = rendition.table.find(name);
    if (column == nullptr || !column->get(0)) continue;
    const Distribution distribution(*column, {first, end - 1, step});
    for (const char* statistic : {"mean", "min", "max"})
      json["scores"][name][statistic] = distribution.statistic(statistic);
  }
  return json;
}

Json describe(const Results& results, const job::Rendition& rendition) {
  Json json{{"name", distinct_name(results.renditions, rendition)}};
  json.update(describe_video(rendition.video));
  json["bitrate"] = or_null(rendition.bitrate);
  json["frames"] = rendition.frames;
  json["scored_frames"] = (rendition.frames - 1) / results.range(rendition).step() + 1;
  json["scored_format"] = describe(rendition.measured);
  json["ends_early"] = rendition.ends_early();
  json["conversions"] = rendition.messages(Severity::kNote);
  json["diagnostics"] = Json::array();
  for (const Diagnostic& diagnostic : rendition.diagnostics)
    json["diagnostics"].push_back(describe(diagnostic));
  json["findings"] = Json::array();
  for (const video::Finding& finding : rendition.findings) json["findings"].push_back(describe(finding));
  json["frame_map"] = describe(rendition.match.frames);

  json["scores"] = Json::object();
  for (const Column* column : results.whole_columns(rendition)) {
    const std::string& name = column->log_name();
    Json& score = json["scores"][name] = describe(Distribution(*column, results.range(rendition)));
    if (!aggregate_of(rendition, name).empty()) score["clip"] = results.clip_score(rendition, name);
  }
  json["aggregates"] = Json::object();
  for (const auto& [name, value] : rendition.table.aggregates()) json["aggregates"][name] = value;
  json["conditions"] = rendition.table.conditions();
  json["settings"] = rendition.score_settings;
  json["worst"] = Json::array();
  for (const Moment& moment : results.worst_moments(rendition, results.main_score())) {
    json["worst"].push_back(
        {{"frame", moment.frame}, {"time", or_null(moment.seconds)}, {"score", moment.score}});
  }
  json["scenes"] = Json::array();
  for (const video::Scene& scene : scenes_of(rendition))
    json["scenes"].push_back(describe(results, rendition, scene));
  json["thresholds"] = Json::array();
  for (const Verdict& verdict : results.verdicts(rendition)) {
    json["thresholds"].push_back({{"score", verdict.threshold.score},
                                  {"statistic", verdict.threshold.statistic},
                                  {"limit", verdict.threshold.limit},
                                  {"fails", verdict.threshold.side_name()},
                                  {"baseline", or_null(verdict.baseline)},
                                  {"value", verdict.value},
                                  {"obstacle", verdict.obstacle.empty() ? Json() : Json(verdict.obstacle)},
                                  {"passed", verdict.passed()}});
  }
  return json;
}

void add_once(Json& list, const Json& item) {
  if (std::find(list.begin(), list.end(), item) == list.end()) list.push_back(item);
}

}  // namespace

Json describe_video(const video::SourceInfo& video) {
  Json json{{"path", video.path}, {"codec", video.codec.empty() ? "uncompressed" : video.codec}};
  json.update(describe(video.format));
  json["frame_rate"] = or_null(video.frame_rate);
  return json;
}

Json describe_run(const Results& results) {
  const job::Rendition& first = results.renditions.front();
  Json json{{"schema", kSummarySchema},
            {"version", version()},
            {"seconds", results.seconds},
            {"subsample", results.range(first).step()},
            {"score", results.main_score()},
            {"passed", missed_thresholds(results).empty()},
            {"reference", describe_video(results.reference)}};
  for (const char* list : {"models", "devices", "warnings", "renditions"}) json[list] = Json::array();
  for (size_t i = 0; i < first.model_names.size(); ++i) {
    json["models"].push_back({{"name", first.model_names[i]}, {"source", first.model_labels[i]}});
  }
  json["better"] = Json::object();
  for (const job::Rendition& rendition : results.renditions) {
    for (const Column* column : results.whole_columns(rendition))
      json["better"][column->log_name()] = describe(direction_of(rendition, column->log_name()));
    for (const Placement& place : rendition.placements) {
      add_once(json["devices"], {{"metric", place.metric}, {"backend", place.backend}, {"unit", place.unit}});
    }
    for (const std::string& warning : rendition.messages(Severity::kWarning))
      add_once(json["warnings"], warning);
    json["renditions"].push_back(describe(results, rendition));
  }
  return json;
}

std::string summary_json(const Results& results) {
  return describe_run(results).dump(/*indent=*/2, ' ', /*ensure_ascii=*/false,
                                    Json::error_handler_t::replace) +
         "\n";
}

}  // namespace lockstep::report
