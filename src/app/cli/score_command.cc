#include "app/cli/score_command.h"

#include "app/cli/live_run.h"
#include "app/cli/progress.h"
#include "app/job/files.h"
#include "app/options/devices.h"
#include "video/read/variants.h"

namespace lockstep::cli {

ScoreCommand::ScoreCommand(const options::Arguments& arguments, Console& console)
    : arguments_(arguments),
      console_(console),
      outputs_(arguments, console, video::expand_variants(arguments.input).distorted,
               job::files_read(arguments)),
      job_(arguments, options::hooks_for(arguments.device, console.sink())) {
  for (const job::Rendition& rendition : job_.renditions()) {
    report::check_thresholds(arguments.reports.thresholds, rendition, arguments.predict);
  }
}

bool ScoreCommand::run() {
  introduce(job_, arguments_, console_);
  Progress progress(console_);
  job::Observer observer = progress.observer();
  if (arguments_.reports.lines) {
    observer.on_frame = [&](size_t rendition, uint32_t frame) {
      outputs_.write_frame(job_.renditions(), rendition, frame);
    };
  }
  const job::Outcome outcome = arguments_.reports.lines ? run_live(job_, observer) : job_.run(observer);
  progress.complete();
  if (arguments_.explain) explain_sessions(outcome, console_);
  return outputs_.finish({job_.reference(), job_.renditions(), arguments_.subsample, outcome.seconds,
                          arguments_.reports.thresholds, arguments_.input.shortest},
                         [&](size_t rendition, std::span<const uint32_t> frames,
                             const job::PairVisitor& visit) { job_.fetch(rendition, frames, visit); });
}

}  // namespace lockstep::cli
