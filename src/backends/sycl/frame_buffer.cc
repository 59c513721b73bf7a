#include "backends/sycl/frame_buffer.h"

#include <cstring>
#include <utility>

#include "core/fail.h"
#include "core/out_of_range.h"
#include "gpu/repack.h"
#include "gpu/transfer.h"

namespace lockstep::sycl {

FrameBuffer::FrameBuffer(const DeviceHandle& device, const Format& format)
    : device_(device),
      pictures_(gpu::picture_pool(device, gpu::Memory::kDevice, format, 1)),
      luma_(device->allocate(row_bytes() * format.height, gpu::Memory::kDevice)),
      strays_(*device),
      lane_(device->make_lane()) {}

void FrameBuffer::run(const gpu::Submission& submission) {
  lane_->submit(submission);
  lane_->wait();
}

std::byte* FrameBuffer::share() {
  if (!shared_ && adopted_) mirror_adopted_luma();
  shared_ = filled_ = true;
  return luma_->data();
}

void FrameBuffer::invalidate() {
  filled_ = false;
  adopted_ = {};
}

void FrameBuffer::upload(const Plane& luma) {
  if (std::cmp_less(luma.pitch, row_bytes())) {
    fail("the pitch of {} bytes is less than a row's {}", luma.pitch, row_bytes());
  }
  const size_t bytes = row_bytes() * format().height;
  if (!staging_) staging_ = device_->allocate(bytes, gpu::Memory::kPinned);
  for (int y = 0; y < format().height; ++y) {
    std::memcpy(staging_->data() + y * row_bytes(), luma.row<std::byte>(y), row_bytes());
  }
  run({.uploads = {{{staging_.get(), 0, bytes}, luma_.get()}}});
  adopted_ = {};
  filled_ = true;
}

void FrameBuffer::adopt(Picture picture) {
  adopted_ = std::move(picture);
  if (shared_) mirror_adopted_luma();
  filled_ = true;
}

// Copies the adopted picture's luma into the shared buffer. Only a client that has the buffer's address needs
// this.
void FrameBuffer::mirror_adopted_luma() {
  const auto* from = dynamic_cast<const gpu::Buffer*>(adopted_.block());
  const size_t pitch = adopted_.plane(0).pitch;
  const int rows_per_copy = pitch == row_bytes() ? format().height : 1;
  gpu::Submission submission;
  for (int y = 0; y < format().height; y += rows_per_copy) {
    submission.uploads.push_back(
        {{from, y * pitch, rows_per_copy * row_bytes()}, luma_.get(), y * row_bytes()});
  }
  run(submission);
}

Picture FrameBuffer::snapshot(uint32_t frame, std::string_view role) {
  if (!filled_) fail("frame {}: the {} frame buffer has not been filled, or filling it failed", frame, role);
  // A client that has the address may write the next frame there.
  if (adopted_) return shared_ ? std::exchange(adopted_, {}) : adopted_;

  Picture picture = pictures_.take();
  const uint32_t maximum = (1U << format().depth) - 1;
  const gpu::Dispatch copy = gpu::Repacker(*device_, format())
                                 .dispatch({luma_->address(), static_cast<int>(row_bytes())},
                                           {.stray_bits = ~maximum, .strays = strays_.address()}, picture, 0);
  if (!strays_.run(*lane_, {copy})) {
    fail("frame {}: the {} frame buffer has a sample above the {}-bit maximum of {}; {}", frame, role,
         format().depth, maximum, kOutOfRangeRemedy);
  }
  return picture;
}

}  // namespace lockstep::sycl
