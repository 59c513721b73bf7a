// Refuses host pictures with a sample above the depth's maximum.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/thread_pool.h"
#include "lockstep/picture.h"

namespace lockstep {

class SampleRangeCheck {
 public:
  // Checks the first `planes` planes of each picture. Threads help where the calling thread limits the speed
  // of the run.
  SampleRangeCheck(int planes, bool use_threads) : planes_(planes), threads_(use_threads ? 2 * kBands : 0) {}

  // Throws an Error that names the row and the sample. Device pictures are left to the unit that reads them.
  void check(uint32_t frame, const Picture& reference, std::span<const Picture> distorted);

 private:
  // Each picture is split into this many bands of rows, which are checked side by side.
  static constexpr int kBands = 2;

  void check_band(uint32_t frame, std::string_view role, const Picture& picture, int band) const;

  int planes_;
  ThreadPool threads_;
};

}  // namespace lockstep
