// Scores a part of a clip for --chunk, and joins such parts for `vmaf merge`.
#pragma once

#include <string>

#include "app/chunk/merge.h"
#include "app/chunk/recorder.h"
#include "app/cli/console.h"
#include "app/cli/outputs.h"
#include "app/options/arguments.h"

namespace lockstep::cli {

// As with ScoreCommand, the constructors of both classes check all that they can, and their arguments must
// outlive the object.
class ChunkCommand {
 public:
  ChunkCommand(const options::Arguments& arguments, Console& console);
  bool run();

 private:
  const options::Arguments& arguments_;
  Console& console_;
  options::LogFile file_;
  chunk::Recorder recorder_;
};

class MergeCommand {
 public:
  MergeCommand(const options::Arguments& arguments, Console& console);

  // Returns false if a score misses a limit.
  bool run();

 private:
  const options::Arguments& arguments_;
  Console& console_;
  chunk::Merge merge_;
  std::vector<report::Gate> gates_;
  Outputs outputs_;
};

}  // namespace lockstep::cli
