// Runs a job for the command, and writes its results.
#pragma once

#include "cli/console.h"
#include "cli/outputs.h"
#include "frontend/arguments.h"
#include "job/job.h"

namespace lockstep::cli {

class ScoreCommand {
 public:
  // Checks all that can be checked before the first frame. Both arguments must outlive it.
  ScoreCommand(const frontend::Arguments& arguments, Console& console);

  // False if a threshold is missed.
  bool run();

 private:
  const frontend::Arguments& arguments_;
  Console& console_;
  Outputs outputs_;
  job::Job job_;
};

}  // namespace lockstep::cli
