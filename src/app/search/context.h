// Holds what a search and a ladder both need: the source, the encoder, the targets and the scoring settings.
// Its constructor checks everything that can be checked before the first encode.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "app/search/cache.h"
#include "app/search/complexity.h"
#include "app/search/ffmpeg_command.h"
#include "app/search/temporary.h"

namespace lockstep::search {

struct Context {
  // The request and the front end must outlive this object.
  Context(const job::Settings& given, const Request& asked, const FrontEnd& front);

  Segment whole() const { return Segment::of({0, source.frames()}); }

  // Measures the complexity of every frame. This decodes the whole source, unless the cache has the result.
  std::vector<Complexity> survey();

  // Returns at most `most_samples` samples, or the whole source as one segment if it is short or must not be
  // sampled.
  std::vector<Segment> segments(unsigned most_samples);

  // Returns why samples would give a wrong answer, or null if they would not.
  std::optional<std::string> reason_against_samples();

  // Returns a sentence to add to the message of an encoder that failed, or nothing.
  std::string advice_on_failure() const;

  // Returns the FFmpeg command that is shown to the user.
  std::string command_line(const Trial& trial, const std::string& output) const;
  std::string suggested_name(std::string_view ending) const;

  double seconds_so_far() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  const Request& request;
  const FrontEnd& front_end;
  std::vector<std::string> warnings;
  // This passes on only the first diagnostic of each code, since every probe would repeat it.
  const WarningSink report;

  // These settings include the metrics that the targets name.
  job::Settings settings;
  TemporaryPath folder = TemporaryPath::folder();
  FfmpegBuild ffmpeg;
  Encoder encoder;
  SourceVideo source;
  FfmpegCommand command;
  Cache cache;

  std::vector<Target> targets;
  nlohmann::ordered_json models = nlohmann::ordered_json::array();
  // The metrics need this many frames before the first that they score.
  uint64_t history = 0;
  // This part of the cache's keys changes with anything that could change a score.
  std::string scoring_key;
};

}  // namespace lockstep::search
