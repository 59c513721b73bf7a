// Everything that the command makes of scores, whether a job or a merge gives them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/cli/console.h"
#include "app/cli/map_folder.h"
#include "app/options/arguments.h"
#include "app/options/log_file.h"
#include "app/report/html.h"

namespace lockstep::cli {

class Outputs {
 public:
  // Checks the paths, none of which may be among `files_read`. The first two arguments must outlive it.
  Outputs(const options::Arguments& arguments, Console& console, std::span<const std::string> videos,
          std::vector<std::string> files_read);

  // Adds a frame to the streamed log, if there is one.
  void write_frame(std::span<const job::Rendition> renditions, size_t index, uint32_t frame);

  // Prints and writes the rest. False if a threshold is missed.
  bool finish(const report::Results& results, const report::Footage& footage);

 private:
  void print_scores(const report::Results& results, const job::Rendition& rendition) const;

  const options::Arguments& arguments_;
  Console& console_;
  std::vector<options::LogFile> logs_;     // by rendition, or none
  std::vector<options::LogFile> streams_;  // by rendition, one for all, or none
  std::optional<options::LogFile> summary_;
  std::optional<options::LogFile> html_;
  std::optional<MapFolder> maps_;
};

// Throws if --show names a time, and a rendition has none.
void check_shown(std::span<const video::Length> shown, std::span<const job::Rendition> renditions);

// What starts a line about one rendition, where there are several.
std::string line_prefix(std::span<const job::Rendition> renditions, const job::Rendition& rendition);

}  // namespace lockstep::cli
