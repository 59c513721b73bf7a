// --chunk, and `vmaf merge`.
#pragma once

#include <string>

#include "app/chunk/merge.h"
#include "app/chunk/recorder.h"
#include "app/cli/console.h"
#include "app/cli/outputs.h"
#include "app/options/arguments.h"

namespace lockstep::cli {

// Like ScoreCommand, both check what they can when they are made, and their arguments must outlive them.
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

  // False if a threshold is missed.
  bool run();

 private:
  const options::Arguments& arguments_;
  Console& console_;
  chunk::Merge merge_;
  std::vector<report::Gate> gates_;
  Outputs outputs_;
};

}  // namespace lockstep::cli
