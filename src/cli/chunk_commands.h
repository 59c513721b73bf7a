// --chunk, and `vmaf merge`.
#pragma once

#include <vector>

#include "chunk/merge.h"
#include "chunk/recorder.h"
#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "cli/outputs.h"

namespace lockstep::cli {

std::vector<Flag> chunk_flags();

// Like ScoreCommand, both check what they can when they are made, and their arguments must outlive them.
class ChunkCommand {
 public:
  ChunkCommand(const Arguments& arguments, Console& console);
  bool run();

 private:
  const Arguments& arguments_;
  Console& console_;
  std::string path_;
  chunk::Recorder recorder_;
};

class MergeCommand {
 public:
  MergeCommand(const Arguments& arguments, Console& console);

  // False if a threshold is missed.
  bool run();

 private:
  const Arguments& arguments_;
  Console& console_;
  chunk::Merge merge_;
  Outputs outputs_;
};

}  // namespace lockstep::cli
