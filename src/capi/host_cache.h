// The memory behind vmaf_picture_alloc. FFmpeg allocates two pictures a frame, and fresh pages would cost a
// fault each, so the process keeps a bounded stock of used blocks. Thread-safe.
#pragma once

#include <deque>
#include <future>

#include "core/thread_pool.h"
#include "lockstep/picture.h"

namespace lockstep::capi {

Picture allocate_zeroed_picture(const Format& format);

// Shrinks the stock to what may stay while nothing is being scored.
void trim_picture_cache();

// Zero-fills spare blocks on threads of its own, for a client whose own thread sets the pace. One thread uses
// it.
class BlockCleaner {
 public:
  explicit BlockCleaner(const Format& format) : bytes_(PictureLayout(format, format.planes()).bytes) {}

  // Starts on the format's used blocks. Those that it has no room for are left to allocate_zeroed_picture.
  void clean_spares();

 private:
  static constexpr unsigned kThreads = 2;
  static constexpr size_t kMaxBlocksInWork = 8;

  size_t bytes_;
  std::deque<std::future<void>> in_work_;
  ThreadPool threads_{kThreads};
};

}  // namespace lockstep::capi
