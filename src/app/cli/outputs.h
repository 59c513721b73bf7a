// Prints scores and writes them to logs and reports, whether they come from a job or from a merge.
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

  // Prints the scores and writes every output that is not streamed. Returns false if a score misses a limit.
  bool finish(const report::Results& results, const report::Footage& footage);

 private:
  void print_scores(const report::Results& results, const job::Rendition& rendition) const;

  const options::Arguments& arguments_;
  Console& console_;
  std::vector<options::LogFile> logs_;     // With -o, each rendition has one.
  std::vector<options::LogFile> streams_;  // With --jsonl, each rendition has one, or all share one.
  std::optional<options::LogFile> summary_;
  std::optional<options::LogFile> html_;
  std::optional<MapFolder> maps_;
};

// Throws if --show names a time, and a rendition's frames have no times.
void check_shown(std::span<const video::Length> shown, std::span<const job::Rendition> renditions);

// Returns the rendition's name as the start of a line about it, or nothing if it is the only one.
std::string line_prefix(std::span<const job::Rendition> renditions, const job::Rendition& rendition);

}  // namespace lockstep::cli
