#include "app/chunk/migration.h"

#include <nlohmann/json.hpp>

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

// Format 3 names the settings by their members, takes no times for counts, and has no matches.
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

}  // namespace

Json migrate(Json chunk, int format) {
  if (format == 2) from_format_2(chunk);
  if (format <= 3) from_format_3(chunk);
  return chunk;
}

}  // namespace lockstep::chunk
