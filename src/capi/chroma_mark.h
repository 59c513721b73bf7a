// FFmpeg's libvmaf_cuda filter copies only luma into device pictures. A mark on the last plane shows
// whether the client has written chroma.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "gpu/device.h"
#include "lockstep/picture.h"

namespace lockstep::capi {

// The methods are thread-safe. A call waits for at most one copy of a few bytes, and for no kernel.
class ChromaMark {
 public:
  // `pool` has pictures in the memory of `device`.
  ChromaMark(gpu::Device& device, PicturePool pool);

  Picture take_marked();

  // Returns whether either picture still has the mark. The same submission marks the next pair.
  bool is_on_either(const Picture& reference, const Picture& distorted);

 private:
  // Runs `submission`, and with it marks spare pictures until there is a pair.
  void run_and_mark_spares(gpu::Submission submission);

  gpu::Device& device_;
  PicturePool pool_;
  std::mutex mutex_;
  std::vector<Picture> marked_;
  std::unique_ptr<gpu::Buffer> pattern_;
  std::unique_ptr<gpu::Buffer> found_;
  std::unique_ptr<gpu::Lane> lane_;
};

}  // namespace lockstep::capi
