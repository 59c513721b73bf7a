// Indexes the videos' packets while a GPU starts up, since sessions will need to know where they can start
// decoding.
#pragma once

#include <atomic>
#include <memory>

#include "core/thread_pool.h"
#include "video/pair/inputs.h"

namespace lockstep::job {

// Each video caches its own packet index, so there is no result to fetch. Destroying this object cancels the
// work.
class EarlyIndex {
 public:
  // Only the videos that a GPU may decode are indexed.
  explicit EarlyIndex(video::Inputs& inputs);
  ~EarlyIndex() { stopping_ = true; }
  EarlyIndex(const EarlyIndex&) = delete;
  EarlyIndex& operator=(const EarlyIndex&) = delete;

 private:
  std::atomic<bool> stopping_ = false;
  ThreadPool threads_;
};

}  // namespace lockstep::job
