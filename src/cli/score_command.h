// Scores one pair of videos: the command's usual job.
#pragma once

#include <optional>
#include <vector>

#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/log_file.h"
#include "input/inputs.h"
#include "lockstep/plan.h"
#include "lockstep/prediction.h"

namespace lockstep::cli {

class ScoreCommand {
 public:
  // Checks all that can be checked before the first frame. Both arguments must outlive it.
  ScoreCommand(const Arguments& arguments, Console& console);

  void run();

 private:
  struct Tally {
    uint32_t pairs = 0;
    double fps = 0;
  };

  Plan make_plan() const;
  Tally score_frames(ScoreTable& table);
  void report_unequal_lengths(const std::string& shorter, const std::string& longer) const;
  void print_scores(const std::vector<ModelSummary>& summaries, const ScoreTable& table,
                    const FrameRange& range) const;

  const Arguments& arguments_;
  Console& console_;
  unsigned threads_;
  std::vector<Model> models_;
  Features features_;
  std::optional<LogFile> log_;
  input::Inputs inputs_;
  Plan plan_;
};

}  // namespace lockstep::cli
