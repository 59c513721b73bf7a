// A LogFile is an output file that refuses to overwrite a video or an input.
#pragma once

#include <span>
#include <string>

#include "core/os/output_file.h"
#include "lockstep/report.h"

namespace lockstep::options {

class LogFile : public OutputFile {
 public:
  // Throws if the path cannot be written, or is one of the run's `inputs`, or any other video.
  LogFile(const std::string& path, std::span<const std::string> inputs, std::string_view kind = "log",
          Way way = Way::kReplace);

  // Returns the format that the path's extension names, or else XML.
  LogFormat implied_format() const { return implied_format_; }

 private:
  LogFormat implied_format_;
};

}  // namespace lockstep::options
