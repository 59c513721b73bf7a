// FFmpeg's libvmaf_cuda filter copies only luma into device pictures. A mark on the chroma planes shows
// whether the client has written them.
#pragma once

#include <memory>
#include <mutex>

#include "gpu/device.h"
#include "lockstep/picture.h"

namespace lockstep::capi {

// Thread-safe. Each call waits for a copy of a few bytes, and for no kernel.
class ChromaMark {
 public:
  explicit ChromaMark(gpu::Device& device);

  void put_on(const Picture& picture);
  bool is_on(const Picture& picture);

 private:
  void run(const gpu::Submission& submission);

  std::mutex mutex_;
  std::unique_ptr<gpu::Buffer> pattern_;
  std::unique_ptr<gpu::Buffer> found_;
  std::unique_ptr<gpu::Lane> lane_;
};

}  // namespace lockstep::capi
