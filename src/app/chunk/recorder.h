// Scores a range of a job's frames into a chunk.
#pragma once

#include "app/chunk/chunk.h"
#include "app/chunk/range.h"
#include "app/job/job.h"

namespace lockstep::chunk {

class Recorder {
 public:
  // The settings are those of the whole run. Everything that can be checked before the first frame is checked
  // here.
  Recorder(const job::Settings& settings, const Range& range, job::Hooks hooks = {});

  const job::Job& job() const { return job_; }

  // This may be called only once. It uses the observer's `on_progress` and `should_stop`, and throws an Error
  // if it is stopped.
  Chunk run(job::Observer observer = {});

 private:
  Range range_;
  job::Job job_;
  Chunk chunk_;
};

}  // namespace lockstep::chunk
