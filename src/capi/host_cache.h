// The memory behind vmaf_picture_alloc. FFmpeg allocates two pictures a frame, and fresh pages would cost a
// fault each, so the process keeps a bounded cache of used blocks. The functions are thread-safe.
#pragma once

#include <deque>
#include <future>

#include "core/thread_pool.h"
#include "lockstep/picture.h"

namespace lockstep::capi {

Picture allocate_zeroed_picture(const Format& format);

// Shrinks the cache to the size that it may keep while nothing is being scored.
void trim_picture_cache();

// Zero-fills spare blocks on threads of its own, for a client whose own thread limits the speed. Call it from
// one thread only.
class BlockCleaner {
 public:
  explicit BlockCleaner(const Format& format) : bytes_(PictureLayout(format, format.planes()).bytes) {}

  // Starts zeroing the cached blocks of this format. Blocks beyond kMaxBlocksInWork are left for
  // allocate_zeroed_picture to zero.
  void clean_spares();

 private:
  static constexpr unsigned kThreads = 2;
  static constexpr size_t kMaxBlocksInWork = 8;

  size_t bytes_;
  std::deque<std::future<void>> in_work_;
  ThreadPool threads_{kThreads};
};

}  // namespace lockstep::capi
