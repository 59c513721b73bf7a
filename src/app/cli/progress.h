// What the command says while a job runs.
#pragma once

#include <chrono>
#include <cstdint>

#include "app/cli/console.h"
#include "app/job/job.h"
#include "app/options/arguments.h"

namespace lockstep::cli {

// The version and, if asked for, where each metric runs.
void introduce(const job::Job& job, const options::Arguments& arguments, Console& console);

// After a run in segments: how the work was shared.
void explain_sessions(const job::Outcome& outcome, Console& console);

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

}  // namespace lockstep::cli
