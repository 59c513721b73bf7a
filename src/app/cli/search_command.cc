#include "app/cli/search_command.h"

#include <atomic>

#include "app/cli/destinations.h"
#include "app/cli/signals.h"
#include "app/job/files.h"
#include "app/options/devices.h"
#include "app/options/search_flags.h"
#include "video/read/checkpoint.h"

namespace lockstep::cli {
namespace {

std::atomic<int> interrupting_signal;

struct Interruption {};

// Shows the progress of the current stage of a search, and restarts the clock for each new stage.
class StageBar {
 public:
  explicit StageBar(Console& console) : console_(console) {}
  ~StageBar() { console_.clear_progress(); }
  StageBar(const StageBar&) = delete;
  StageBar& operator=(const StageBar&) = delete;

  void show(std::string_view stage, uint64_t done, uint64_t total) {
    if (stage != stage_) start_ = Clock::now();
    stage_ = stage;
    console_.show_stage(stage, done, total, Clock::now() - start_);
  }

 private:
  using Clock = std::chrono::steady_clock;

  Console& console_;
  std::string stage_;
  Clock::time_point start_;
};

}  // namespace

SearchCommand::SearchCommand(const options::Arguments& arguments, Console& console)
    : arguments_(arguments), console_(console) {
  std::vector<std::string> inputs = job::model_files(arguments);
  inputs.push_back(arguments.input.reference);
  for (const std::string& path : arguments.search.summaries)
    inputs.insert(inputs.end(), {path, search::summaries_file(path)});
  Destinations destinations(inputs);
  if (arguments.reports.summary) summary_ = destinations.open(*arguments.reports.summary, "summary");
  if (arguments.reports.html) page_ = destinations.open(*arguments.reports.html, "report");
  if (arguments.search.zones) zones_ = destinations.open(*arguments.search.zones, "zones");
  if (arguments.search.encode) destinations.reserve(*arguments.search.encode);
}

// An interruption unwinds the search, which ends its encoders and removes its files.
search::Answer SearchCommand::find_answer() {
  try {
    const os::InterruptionHandler interruption([](int signal) { interrupting_signal = signal; });
    const video::Checkpoint checkpoint([] {
      if (interrupting_signal != 0)
        throw Interruption();  // NOLINT(hicpp-exception-baseclass): no handler of errors may take it.
    });
    StageBar bar(console_);
    search::Answer answer = options::run_search_subcommand(
        arguments_,
        {options::hooks_for(arguments_.device, console_.sink()), std::bind_front(&StageBar::show, &bar)});
    video::Checkpoint::pass();
    return answer;
  } catch (...) {
    if (interrupting_signal != 0) exit_by_signal(interrupting_signal, "\nvmaf: interrupted\n");
    throw;
  }
}

bool SearchCommand::run() {
  const search::Answer answer = find_answer();
  bool stdout_is_used = false;
  for (const auto& [file, text] :
       {std::pair(&summary_, &answer.summary), {&page_, &answer.page}, {&zones_, &answer.zones}}) {
    if (!*file) continue;
    stdout_is_used |= (*file)->overwrites(stdout);
    (*file)->write(*text);
  }
  if (stdout_is_used) {
    console_.print_line(answer.text);
  } else {
    OutputFile("-", "answer").write(answer.text);
  }
  return answer.met;
}

}  // namespace lockstep::cli
