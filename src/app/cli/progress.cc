#include "app/cli/progress.h"

#include <fmt/format.h>

#include "app/cli/outputs.h"

namespace lockstep::cli {

void print_run_header(const job::Job& job, const options::Arguments& arguments, Console& console) {
  if (console.interactive()) console.print_line(fmt::format("VMAF version {}", version()));
  if (!arguments.explain) return;
  for (const job::Rendition& rendition : job.renditions()) {
    for (const Placement& place : rendition.placements) {
      console.print_line(fmt::format("{}{}: {} {}", line_prefix(job.renditions(), rendition), place.metric,
                                     place.backend, place.unit));
    }
  }
}

void explain_sessions(const job::Outcome& outcome, Console& console) {
  for (size_t number = 0; const auto& [place, frames] : outcome.sessions)
    console.print_line(fmt::format("session {} scored {} frames on {}", ++number, frames, place));
}

job::Observer Progress::observer() {
  return {.on_progress = [this](uint64_t done, std::optional<uint64_t> expected) {
    done_ = done;
    console_.show_progress(done, expected, Clock::now() - start_, /*complete=*/false);
  }};
}

void Progress::complete() { console_.show_progress(done_, done_, Clock::now() - start_, /*complete=*/true); }

}  // namespace lockstep::cli
