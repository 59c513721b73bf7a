// Runs a job whose frames are reported as they finish: also while an input stalls, and up to a signal.
#pragma once

#include "app/job/job.h"

namespace lockstep::cli {

// As Job::run, for an observer with `on_frame` and `on_progress` alone. After SIGINT or SIGTERM it reports
// the frames that are decided, and then ends the process by that signal. A second signal does so at once,
// and so do two seconds in which no frame could be reported.
job::Outcome run_live(job::Job& job, const job::Observer& observer);

}  // namespace lockstep::cli
