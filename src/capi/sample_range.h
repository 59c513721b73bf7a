// The metrics' fixed-point sums overflow on samples above the depth's maximum, so those are refused.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/thread_pool.h"
#include "lockstep/picture.h"

namespace lockstep::capi {

class SampleRangeCheck {
 public:
  // Looks at the first `planes` planes. Threads shorten the wait of a client whose own thread sets the pace.
  SampleRangeCheck(int planes, bool use_threads) : planes_(planes), threads_(use_threads ? 2 * kBands : 0) {}

  // Throws an Error that names the row and the sample. Device pictures pass unseen.
  void check(uint32_t frame, const Picture& reference, const Picture& distorted);

 private:
  static constexpr int kBands = 2;  // per picture

  void check_band(uint32_t frame, std::string_view role, const Picture& picture, int band) const;

  int planes_;
  ThreadPool threads_;
};

}  // namespace lockstep::capi
