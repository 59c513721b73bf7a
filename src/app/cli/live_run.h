// Runs a job for --jsonl, which needs finished frames even while an input stalls or a signal ends the run.
#pragma once

#include "app/job/job.h"

namespace lockstep::cli {

// Works like Job::run, for an observer that has `on_frame` and `on_progress`. After SIGINT or SIGTERM it
// reports the frames whose scores are final, and then ends the process by that signal. It ends the process at
// once on a second signal, or after two seconds in which no frame could be reported.
job::Outcome run_live(job::Job& job, const job::Observer& observer);

}  // namespace lockstep::cli
