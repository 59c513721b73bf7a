#include "app/cli/score_command.h"

#include "app/cli/live_run.h"
#include "app/cli/progress.h"
#include "app/job/files.h"
#include "app/options/devices.h"
#include "core/thread_pool.h"
#include "video/read/variants.h"

namespace lockstep::cli {

ScoreCommand::ScoreCommand(const options::Arguments& arguments, Console& console)
    : arguments_(arguments),
      console_(console),
      outputs_(arguments, console, video::expand_variants(arguments.input).distorted,
               job::files_read(arguments)),
      job_(arguments, options::hooks_for(arguments.device, console.sink())),
      gates_(report::set_up_gates(arguments.reports.gates, job_.renditions(), arguments.predict,
                                  arguments.subsample, console.sink())) {
  check_shown(arguments.reports.shown, job_.renditions());
}

bool ScoreCommand::run() {
  print_run_header(job_, arguments_, console_);
  Progress progress(console_);
  job::Observer observer = progress.observer();
  if (arguments_.reports.lines) {
    observer.on_frame = [&](size_t rendition, uint32_t frame) {
      outputs_.write_frame(job_.renditions(), rendition, frame);
    };
  }
  std::optional<report::KeptFrames> kept;
  if (arguments_.reports.shows_frames() && report::KeptFrames::are_worthwhile(job_))
    kept.emplace(job_, arguments_.reports.shown).watch_through(observer);
  const job::Outcome outcome = arguments_.reports.lines ? run_live(job_, observer) : job_.run(observer);
  progress.complete();
  if (arguments_.explain) explain_sessions(outcome, console_);
  const job::Replay replay(job_);
  return outputs_.finish({job_.reference(), job_.renditions(), arguments_.subsample, outcome.seconds, gates_,
                          arguments_.input.shortest},
                         {replay, kept ? &*kept : nullptr, arguments_.reports.shown,
                          arguments_.threads.value_or(usable_cores())});
}

}  // namespace lockstep::cli
