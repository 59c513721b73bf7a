#include "app/chunk/snapshot.h"

#include "app/chunk/cbor.h"
#include "app/chunk/json.h"
#include "core/fail.h"

namespace lockstep {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnNames, name, log_name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan::Steps::PlannedColumn, names, better, clip_score, delay)

void to_json(nlohmann::json& to, const ScoreTable& table) {
  to = {{"aggregates", table.aggregates()}, {"conditions", table.conditions()}};
  nlohmann::json& columns = to["columns"] = nlohmann::json::array();
  for (const Column& column : table.columns()) {
    std::vector<uint32_t> frames;
    std::vector<double> scores;
    for (auto frame = column.next(0); frame; frame = column.next(*frame + uint64_t{1})) {
      frames.push_back(*frame);
      scores.push_back(column.get(*frame).value());
    }
    columns.push_back(
        {{"name", column.name()}, {"log_name", column.log_name()}, {"frames", frames}, {"scores", scores}});
  }
}

void from_json(const nlohmann::json& from, ScoreTable& table) {
  for (const nlohmann::json& stored : from.at("columns")) {
    Column& column =
        table.column(stored.at("name").get<std::string>(), stored.at("log_name").get<std::string>());
    std::vector<uint32_t> frames;
    chunk::read_stored(stored.at("frames"), frames);
    for (size_t i = 0; const uint32_t frame : frames) column.set(frame, stored.at("scores").at(i++));
  }
  for (const auto& [name, value] : from.at("aggregates").get<std::vector<std::pair<std::string, double>>>())
    table.set_aggregate(name, value);
  for (const auto& [column, text] : from.at("conditions").items()) table.set_conditions(column, text);
}

namespace job {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rendition, name, video, format, measured, colour, columns, placements,
                                   model_names, model_labels, feature_columns, score_settings, diagnostics,
                                   table, frames, times, reference_changes, match, findings, bitrate)

}  // namespace job

namespace chunk {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScoredVideos, input, colours, videos)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Snapshot, videos, renditions, recipes, subsample, seconds, inputs)

namespace {

// tests/python/stored has a pickle of each version, which must go on working.
constexpr int kSnapshotVersion = 2;

// Version 1 lacks the recipes, the settings of the scores and the cuts of the reference.
void from_version_1(nlohmann::json& snapshot) {
  for (nlohmann::json& rendition : snapshot.at("renditions")) {
    rendition["score_settings"] = nlohmann::json::object();
    rendition["reference_changes"] = nlohmann::json::array();
    snapshot["recipes"].push_back(nullptr);
  }
}

}  // namespace

std::string encode(const Snapshot& snapshot) {
  nlohmann::json json = snapshot;
  json["version"] = kSnapshotVersion;
  json["playlist_root"] = snapshot.videos.input.playlist_root;
  std::string bytes;
  nlohmann::json::to_cbor(json, bytes);
  return bytes;
}

Snapshot decode_snapshot(std::string_view bytes) {
  try {
    nlohmann::json json = parse_cbor(bytes);
    if (json.at("version") == 1) from_version_1(json);
    if (json.at("version") <= kSnapshotVersion) {
      Snapshot snapshot = json;
      json.at("playlist_root").get_to(snapshot.videos.input.playlist_root);
      return snapshot;
    }
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    fail("this pickled result is damaged ({}); score the videos again", error.what());
  }
  fail("a later version of lockstep-vmaf has pickled this result; upgrade the package to read it");
}

}  // namespace chunk
}  // namespace lockstep
