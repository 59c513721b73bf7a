#include "app/chunk/migration.h"

#include <nlohmann/json.hpp>

#include "video/read/messages.h"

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

}  // namespace

Json migrate(Json chunk, int format) {
  if (format == 2) from_format_2(chunk);
  return chunk;
}

}  // namespace lockstep::chunk
