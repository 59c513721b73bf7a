// The destination of -o, or of another output.
#pragma once

#include <span>
#include <string>

#include "core/os/output_file.h"
#include "lockstep/report.h"

namespace lockstep::options {

class LogFile : public OutputFile {
 public:
  // Also throws if the path is one of the run's `inputs`, or any other video.
  LogFile(const std::string& path, std::span<const std::string> inputs, std::string_view kind = "log",
          Way way = Way::kReplace);

  // The format that its extension names, or else XML.
  LogFormat implied_format() const { return implied_format_; }

 private:
  LogFormat implied_format_;
};

}  // namespace lockstep::options
