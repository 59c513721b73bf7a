// Reads the packets of the videos while a GPU starts, since sessions will need to know where they can enter.
#pragma once

#include <atomic>
#include <memory>

#include "core/thread_pool.h"
#include "video/pair/inputs.h"

namespace lockstep::job {

// Each video keeps its own index, so this has no result. It gives up when it is destroyed.
class EarlyIndex {
 public:
  // It takes the videos that a GPU may decode.
  explicit EarlyIndex(video::Inputs& inputs);
  ~EarlyIndex() { stopping_ = true; }
  EarlyIndex(const EarlyIndex&) = delete;
  EarlyIndex& operator=(const EarlyIndex&) = delete;

 private:
  std::atomic<bool> stopping_ = false;
  ThreadPool threads_;
};

}  // namespace lockstep::job
