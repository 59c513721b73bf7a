// One of the two frames that a client of libvmaf_sycl.h fills, in whichever way, before each read.
#pragma once

#include <memory>
#include <string_view>

#include "gpu/device.h"
#include "gpu/stray_check.h"
#include "lockstep/picture.h"

namespace lockstep::sycl {

// Use it from one thread at a time. Every call waits for its own copies, and for no scoring.
class FrameBuffer {
 public:
  FrameBuffer(const DeviceHandle& device, const Format& format);

  const Format& format() const { return pictures_.format(); }

  // Returns the address of the luma in device memory, in rows without padding. From now on the buffer counts
  // as filled by the client.
  std::byte* share();

  // Makes snapshot() refuse the buffer until it is filled again, so that a failed fill cannot lead to scoring
  // the previous frame.
  void invalidate();

  void upload(const Plane& luma);

  // `picture` must come from a pool of this device, and has chroma too.
  void adopt(Picture picture);

  // Returns a picture that later fills leave alone. The arguments are only for messages.
  Picture snapshot(uint32_t frame, std::string_view role);

 private:
  size_t row_bytes() const { return static_cast<size_t>(format().width) * format().sample_bytes(); }
  void mirror_adopted_luma();
  void run(const gpu::Submission& submission);

  DeviceHandle device_;
  PicturePool pictures_;
  std::unique_ptr<gpu::Buffer> luma_;
  std::unique_ptr<gpu::Buffer> staging_;
  gpu::StrayCheck strays_;
  Picture adopted_;
  bool shared_ = false;
  bool filled_ = false;
  std::unique_ptr<gpu::Lane> lane_;
};

}  // namespace lockstep::sycl
