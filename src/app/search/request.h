// What `vmaf search`, `vmaf ladder` and `vmaf compare` are asked, and what they answer, in any front end.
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
  std::vector<report::Threshold> targets;  // Each score's direction replaces their sides.

  std::string ffmpeg = "ffmpeg";
  std::string encoder;
  std::vector<std::string> encoder_args;
  std::string quality_flag;
  std::optional<std::pair<double, double>> quality_range;
  std::optional<double> quality_step;
  bool higher_is_better = false;  // Of the setting, as with VideoToolbox.

  static constexpr unsigned kWholeSource = 0;
  std::optional<unsigned> samples;
  std::optional<unsigned> jobs;
  std::optional<std::string> cache;  // An empty path turns it off.

  std::optional<std::string> encode;
  bool per_scene = false;
  std::optional<std::string> zones;

  std::vector<video::Size> sizes;  // A width of 0 follows the source's shape.
  std::vector<double> bitrates;
  std::optional<double> rung_step;
  unsigned rungs = 8;

  std::vector<std::string> summaries;
  std::string anchor;
  std::string group = "codec";
  std::vector<std::string> scores;
};

// To stop the work, a front end throws from a video::Checkpoint. Encoders and temporary files then go.
struct FrontEnd {
  job::Hooks hooks;
  std::function<void(std::string_view stage, uint64_t frames_done, uint64_t frames)> on_progress =
      [](const auto&... /*ignored*/) {};
};

struct Answer {
  bool met = true;
  std::string text;     // for the terminal
  std::string summary;  // JSON
  std::string page;     // HTML
  std::string zones;    // for Av1an
};

// The file that is read for one of a request's summaries. That is the path itself, unless it names the folder
// of a batch or its pooled.parquet.
std::string summaries_file(const std::string& path);

// The settings name the source as their reference, and say how to score.
Answer find_setting(const job::Settings& settings, const Request& request, const FrontEnd& front_end);
Answer find_ladder(const job::Settings& settings, const Request& request, const FrontEnd& front_end);
Answer compare_summaries(const Request& request, const FrontEnd& front_end);

}  // namespace lockstep::search
