// --chunk, and `vmaf merge`.
#pragma once

#include <string>

#include "chunk/merge.h"
#include "chunk/recorder.h"
#include "cli/console.h"
#include "cli/outputs.h"
#include "frontend/arguments.h"

namespace lockstep::cli {

// Like ScoreCommand, both check what they can when they are made, and their arguments must outlive them.
class ChunkCommand {
 public:
  ChunkCommand(const frontend::Arguments& arguments, Console& console);
  bool run();

 private:
  const frontend::Arguments& arguments_;
  Console& console_;
  frontend::LogFile file_;
  chunk::Recorder recorder_;
};

class MergeCommand {
 public:
  MergeCommand(const frontend::Arguments& arguments, Console& console);

  // False if a threshold is missed.
  bool run();

 private:
  const frontend::Arguments& arguments_;
  Console& console_;
  chunk::Merge merge_;
  Outputs outputs_;
};

}  // namespace lockstep::cli
