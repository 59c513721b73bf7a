// Reads bytes from pipes, FIFOs and devices.
#pragma once

#include <memory>
#include <string>

#include "core/os/file.h"
#include "video/read/byte_source.h"

namespace lockstep::video {

// One program may feed several pipes, and be blocked writing to one while we wait for another. To avoid that
// deadlock, a pipe that has to wait drains the others of its group into memory, up to a limit.
class PipeGroup {
 public:
  explicit PipeGroup(WarningSink report);

  // The source may outlive the group.
  std::unique_ptr<ByteSource> add(std::string path, os::File pipe);

 private:
  class Pipe;
  struct Members;
  std::shared_ptr<Members> members_;
};

}  // namespace lockstep::video
