#include "app/chunk/migration.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "app/chunk/recipe.h"
#include "core/arithmetic.h"
#include "engine/steps.h"
#include "video/match/messages.h"

namespace lockstep::chunk {
namespace {

using Json = nlohmann::json;

// Format 2 has messages without codes, and always took a file's first video stream, with its film grain.
void from_format_2(Json& chunk) {
  chunk["playlist_root"] = "";
  chunk.at("input")["no_film_grain"] = false;
  chunk.at("reference").at("info")["stream"] = 0;
  for (Json& track : chunk.at("tracks")) {
    track.at("video").at("info")["stream"] = 0;
    track["feature_columns"] = Json::array();
    Json diagnostics = Json::array();
    const auto add = [&](std::string_view severity, std::string_view code, const Json& message) {
      diagnostics.push_back(
          {{"severity", severity}, {"code", code}, {"fields", Json::object()}, {"message", message}});
    };
    for (const Json& note : track.at("conversions")) add("note", "", note);
    for (const Json& warning : track.at("warnings")) add("warning", "", warning);
    if (const Json& line = track.at("ended_early"); !line.get<std::string>().empty())
      add("warning", video::kEndedEarly.code, line);
    track["diagnostics"] = std::move(diagnostics);
  }
}

// Format 3 names the settings after their C++ members, has lengths only in frames, and has no matches.
void from_format_3(Json& chunk) {
  Json& input = chunk.at("input");
  for (const auto& [flag, member] : {std::pair("frame_cnt", "max_pairs"),
                                     {"frame_skip_ref", "skip_reference"},
                                     {"frame_skip_dist", "skip_distorted"}})
    input[flag] = {{"frames", input.at(member)}, {"seconds", nullptr}};
  input["pair"] = input.at("pairing");
  if (const Json flags = input.at("scaler"); !flags.is_null()) input["scaler"] = {{"flags", flags}};
  input["crop_ref"] = input["crop_dist"] = nullptr;
  input["as_is"] = false;
  for (Json& track : chunk.at("tracks")) {
    track["match"] = nullptr;
    track["marks"] = Json::binary({});
  }
}

// Format 4 has the ssimulacra2 of VMAFx.
void from_format_4(Json& chunk) {
  for (Json& track : chunk.at("tracks")) {
    for (Json& feature : track.at("recipe").at("features"))
      feature["former_definition"] = feature.at("metric") == "ssimulacra2" ? "the variant of VMAFx" : "";
  }
}

// Format 5 does not say where the reference has cuts.
void from_format_5(Json& chunk) {
  for (Json& track : chunk.at("tracks")) track["reference_changes"] = Json::array();
}

// Format 4 stores ssimulacra2's sums by level and by the channels Y, X and B, whereas the current format
// stores means in the order of the table of weights. The weights are the same, and in VMAFx each channel
// always has the same rows of that table.
void reorder_error_maps(uint8_t* bytes, const Format& format) {
  constexpr int kOldLevels = 6;
  constexpr std::array kRowsOfChannels{kOldLevels, 0, 2 * kOldLevels};
  std::array<std::array<double, 6>, kOldLevels * kRowsOfChannels.size()> sums{};
  auto means = sums;
  std::memcpy(&sums, bytes, sizeof sums);
  for (size_t row = 0; row < sums.size(); ++row) {
    const int level = static_cast<int>(row / kRowsOfChannels.size());
    std::ranges::transform(
        sums[row], means.at(kRowsOfChannels.at(row % kRowsOfChannels.size()) + level).begin(),
        [&](double sum) {
          return sum / divide_up(format.width, 1 << level) / divide_up(format.height, 1 << level);
        });
  }
  std::memcpy(bytes, &means, sizeof means);
}

}  // namespace

Json migrate(Json chunk, int format) {
  if (format == 2) from_format_2(chunk);
  if (format <= 3) from_format_3(chunk);
  if (format <= 4) from_format_4(chunk);
  if (format <= 5) from_format_5(chunk);
  return chunk;
}

void migrate_sums(Track& track, int format) {
  Recipe before = track.recipe;
  const auto feature = std::ranges::find(before.features, "ssimulacra2", &StoredFeature::metric);
  if (format > 4 || feature == before.features.end()) return;
  before.features.erase(feature, before.features.end());
  const Plan plan = plan_of(track.recipe);
  const size_t offset = plan.steps().measurements.at(plan_of(before).steps().measurements.size()).offset;
  const size_t frame_bytes = plan.steps().sums_bytes;
  for (size_t frame = 0; frame < track.sums.size() / frame_bytes; ++frame)
    reorder_error_maps(&track.sums[frame * frame_bytes + offset], track.recipe.measured);
}

}  // namespace lockstep::chunk
