// What a search and a ladder both start with: the source, the encoder, the targets and a way to score. Making
// it checks all that can be checked before the first encode.
#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/search/cache.h"
#include "app/search/complexity.h"
#include "app/search/ffmpeg_command.h"
#include "app/search/temporary.h"

namespace lockstep::search {

struct Workbench {
  // The request and the front end must outlive it.
  Workbench(const job::Settings& given, const Request& asked, const FrontEnd& front);

  // Each code is passed on once, since every probe would repeat it.
  void report(const Diagnostic& diagnostic);

  Segment whole() const { return Segment::of({0, source.frames()}); }

  // It decodes the whole source, unless the cache has the result.
  std::vector<Complexity> survey();

  // At most that many samples, or the whole source as one segment if it is short or must not be sampled.
  std::vector<Segment> segments(unsigned most_samples);

  // Why samples would give a wrong answer, if they would.
  std::optional<std::string> reason_against_samples();

  // A sentence for the message of an encoder that failed. It may be empty.
  std::string advice_on_failure() const;

  // The command that the user is given.
  std::string command_line(const Trial& trial, const std::string& output) const;
  std::string suggested_name(std::string_view ending) const;

  double seconds_so_far() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  const Request& request;
  const FrontEnd& front_end;
  std::set<std::string> codes_said;
  std::vector<std::string> warnings;

  job::Settings settings;  // with the metrics that the targets name
  TemporaryPath folder = TemporaryPath::folder();
  FfmpegBuild ffmpeg;
  Encoder encoder;
  SourceVideo source;
  FfmpegCommand command;
  Cache cache;

  std::vector<Target> targets;
  nlohmann::ordered_json models = nlohmann::ordered_json::array();
  uint64_t history = 0;     // the frames that the metrics need before one that they score
  std::string scoring_key;  // It changes with anything that could change a score.
};

}  // namespace lockstep::search
