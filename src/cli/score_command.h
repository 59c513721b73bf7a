// Runs a job for the command, and writes its results.
#pragma once

#include <chrono>

#include "cli/console.h"
#include "cli/outputs.h"
#include "frontend/arguments.h"
#include "job/job.h"

namespace lockstep::cli {

// The version and, if asked for, where each metric runs.
void introduce(const job::Job& job, const frontend::Arguments& arguments, Console& console);

// The bar of a run that starts now.
class Progress {
 public:
  explicit Progress(Console& console) : console_(console) {}

  job::Observer observer();
  void complete();

 private:
  using Clock = std::chrono::steady_clock;

  Console& console_;
  Clock::time_point start_ = Clock::now();
  uint64_t done_ = 0;
};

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
