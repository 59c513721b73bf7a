// Runs a job for the command, and writes its results.
#pragma once

#include <string>
#include <vector>

#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/log_file.h"
#include "job/job.h"

namespace lockstep::cli {

class ScoreCommand {
 public:
  // Checks all that can be checked before the first frame. Both arguments must outlive it.
  ScoreCommand(const Arguments& arguments, Console& console);

  void run();

 private:
  void explain() const;
  job::Outcome score_frames();
  void write(const LogFile& log, const job::Rendition& rendition, const job::Outcome& outcome) const;
  std::string prefix(const job::Rendition& rendition) const;
  void report_unequal_lengths(const std::string& message) const;
  void print_scores(const job::Rendition& rendition) const;

  const Arguments& arguments_;
  Console& console_;
  std::vector<LogFile> logs_;  // by rendition; none without -o
  job::Job job_;
};

}  // namespace lockstep::cli
