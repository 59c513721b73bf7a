// Everything that the command makes of scores, whether a job or a merge gives them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/console.h"
#include "frontend/arguments.h"
#include "frontend/log_file.h"
#include "results/html.h"

namespace lockstep::cli {

class Outputs {
 public:
  // Checks the paths, none of which may be among `files_read`. The first two arguments must outlive it.
  Outputs(const frontend::Arguments& arguments, Console& console, std::span<const std::string> videos,
          std::span<const std::string> files_read);

  // Adds a frame to the streamed log, if there is one.
  void write_frame(std::span<const job::Rendition> renditions, size_t index, uint32_t frame);

  // Prints and writes the rest. False if a threshold is missed.
  bool finish(const results::Results& results, const results::FrameFetcher& fetch);

 private:
  void print_scores(const results::Results& results, const job::Rendition& rendition) const;

  const frontend::Arguments& arguments_;
  Console& console_;
  std::vector<frontend::LogFile> logs_;     // by rendition, or none
  std::vector<frontend::LogFile> streams_;  // by rendition, one for all, or none
  std::optional<frontend::LogFile> summary_;
  std::optional<frontend::LogFile> html_;
};

// What starts a line about one rendition, where there are several.
std::string line_prefix(std::span<const job::Rendition> renditions, const job::Rendition& rendition);

}  // namespace lockstep::cli
