// The destination of -o, or of another output.
#pragma once

#include <unistd.h>

#include <span>
#include <string>

#include "core/fail.h"
#include "core/output_file.h"
#include "input/byte_source.h"

namespace lockstep::frontend {

class LogFile : public OutputFile {
 public:
  // Also throws if the path is one of the run's `inputs`.
  LogFile(const std::string& path, std::span<const std::string> inputs, std::string_view kind = "log",
          Way way = Way::kReplace)
      : OutputFile(path, kind, way) {
    for (const std::string& input : inputs) {
      if (input::names_standard_input(input) ? overwrites(STDIN_FILENO) : overwrites(input)) {
        fail("the {} \"{}\" would overwrite the input \"{}\"", kind, path, input);
      }
    }
  }
};

}  // namespace lockstep::frontend
