// Declares the requests and answers of `vmaf search`, `vmaf ladder` and `vmaf compare`, for any front end.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "app/job/settings.h"
#include "app/report/threshold.h"

namespace lockstep::search {

struct Request {
  // The side on which a threshold fails is ignored, since each score's own direction decides it.
  std::vector<report::Threshold> targets;

  std::string ffmpeg = "ffmpeg";
  std::string encoder;
  std::vector<std::string> encoder_args;
  std::string quality_flag;
  std::optional<std::pair<double, double>> quality_range;
  std::optional<double> quality_step;
  // If true, a higher setting gives better quality, as with VideoToolbox.
  bool higher_is_better = false;

  static constexpr unsigned kWholeSource = 0;
  std::optional<unsigned> samples;
  std::optional<unsigned> jobs;
  // This is the cache's folder. An empty path turns the cache off.
  std::optional<std::string> cache;

  std::optional<std::string> encode;
  bool per_scene = false;
  std::optional<std::string> zones;

  // A width of 0 keeps the source's aspect ratio.
  std::vector<video::Size> sizes;
  std::vector<double> bitrates;
  std::optional<double> rung_step;
  unsigned rungs = 8;

  std::vector<std::string> summaries;
  std::string anchor;
  std::string group = "codec";
  std::vector<std::string> scores;
};

// To stop the work, a front end throws from a video::Checkpoint. The encoders are then killed, and temporary
// files removed.
struct FrontEnd {
  job::Hooks hooks;
  std::function<void(std::string_view stage, uint64_t frames_done, uint64_t frames)> on_progress =
      [](const auto&... /*ignored*/) {};
};

struct Answer {
  bool met = true;
  // The answer comes as text for the terminal, a JSON summary, an HTML page, and a zones file for Av1an.
  std::string text;
  std::string summary;
  std::string page;
  std::string zones;
};

// Returns the file to read for one of a request's summaries. That is the path itself, unless it names the
// folder of a batch or its pooled.parquet.
std::string summaries_file(const std::string& path);

// The settings name the source as their reference, and say how to score.
Answer find_setting(const job::Settings& settings, const Request& request, const FrontEnd& front_end);
Answer find_ladder(const job::Settings& settings, const Request& request, const FrontEnd& front_end);
Answer compare_summaries(const Request& request, const FrontEnd& front_end);

}  // namespace lockstep::search
