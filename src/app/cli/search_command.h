// Runs `vmaf search`, `vmaf ladder` or `vmaf compare`, and writes its answer.
#pragma once

#include <optional>

#include "app/cli/console.h"
#include "app/options/arguments.h"
#include "app/options/log_file.h"

namespace lockstep::cli {

class SearchCommand {
 public:
  // Checks the paths of the outputs. Both arguments must outlive it.
  SearchCommand(const options::Arguments& arguments, Console& console);

  // Returns false if a target is out of reach.
  bool run();

 private:
  search::Answer find_answer();

  const options::Arguments& arguments_;
  Console& console_;
  std::optional<options::LogFile> summary_;
  std::optional<options::LogFile> page_;
  std::optional<options::LogFile> zones_;
};

}  // namespace lockstep::cli
