// Tells the user about a job while it runs.
#pragma once

#include <chrono>
#include <cstdint>

#include "app/cli/console.h"
#include "app/job/job.h"
#include "app/options/arguments.h"

namespace lockstep::cli {

// Prints the version and, under --explain, where each metric runs.
void print_run_header(const job::Job& job, const options::Arguments& arguments, Console& console);

// Prints how many frames each session scored, if the run was split into segments.
void explain_sessions(const job::Outcome& outcome, Console& console);

// Draws the progress bar of a run, whose time counts from the making of this object.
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
