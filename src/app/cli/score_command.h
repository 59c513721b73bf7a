// Runs a job for the command, and writes its results.
#pragma once

#include "app/cli/console.h"
#include "app/cli/outputs.h"
#include "app/job/job.h"
#include "app/options/arguments.h"

namespace lockstep::cli {

class ScoreCommand {
 public:
  // Checks all that can be checked before the first frame. Both arguments must outlive it.
  ScoreCommand(const options::Arguments& arguments, Console& console);

  // Returns false if a score misses a limit.
  bool run();

 private:
  const options::Arguments& arguments_;
  Console& console_;
  Outputs outputs_;
  job::Job job_;
  std::vector<report::Gate> gates_;
};

}  // namespace lockstep::cli
