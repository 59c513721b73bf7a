#include "capi/frame_copier.h"

#include <limits>

#include "core/fail.h"
#include "gpu/transfer.h"

namespace lockstep::capi {

FrameCopier::FrameCopier(const DeviceHandle& device, const Format& format, int planes)
    : pool_(gpu::picture_pool(device, gpu::Memory::kDevice, format, planes)),
      repacker_(*device, format),
      strays_(*device),
      lane_(device->make_lane()) {}

void FrameCopier::check(const DeviceFrame& frame) const {
  const Format& format = pool_.format();
  const int bytes = format.sample_bytes();
  if (frame.shift > static_cast<unsigned>(8 * bytes - format.depth)) {
    fail("{}-bit samples cannot be shifted by {}", format.depth, frame.shift);
  }
  for (int plane = 0; plane < pool_.planes(); ++plane) {
    const auto& [first, pitch, step] = frame.components.at(plane);
    if (first == 0 && plane == 0) fail("the frame's luma is a null pointer");
    if (first == 0) fail("a metric reads chroma, but the frame has only luma");
    if (first % bytes != 0 || pitch % bytes != 0)
      fail("plane {} is not aligned to its 16-bit samples", plane);
    if (pitch < int64_t{format.plane_width(plane)} * step * bytes) {
      fail("the pitch of plane {} is less than its width", plane);
    }
    if (int64_t{pitch} * format.plane_height(plane) > std::numeric_limits<int>::max()) {
      fail("plane {} is over 2 GiB", plane);
    }
  }
}

std::array<Picture, 2> FrameCopier::copy(const std::array<DeviceFrame, 2>& frames, uint32_t index) {
  for (const DeviceFrame& frame : frames) check(frame);
  const std::vector<Picture> pictures = copy_unchecked(frames, index);
  return {pictures[0], pictures[1]};
}

std::vector<Picture> FrameCopier::copy_unchecked(std::span<const DeviceFrame> frames, uint32_t index) {
  const Format& format = pool_.format();
  std::vector<Picture> pictures;
  std::vector<gpu::Dispatch> dispatches;
  for (const DeviceFrame& frame : frames) {
    const Picture& picture = pictures.emplace_back(pool_.take().with_odd_chroma(frame.odd_chroma));
    const gpu::SampleBits bits{static_cast<int>(frame.shift), ~0U << (frame.shift + format.depth),
                               strays_.address()};
    for (int plane = 0; plane < pool_.planes(); ++plane) {
      if (picture.width(plane) == 0 || picture.height(plane) == 0) continue;
      dispatches.push_back(repacker_.dispatch(frame.components.at(plane), bits, picture, plane));
    }
  }
  if (!strays_.run(*lane_, std::move(dispatches))) {
    fail("frame {} has samples above the {}-bit maximum; P010 and P012 need a shift by 6 and 4", index,
         format.depth);
  }
  return pictures;
}

}  // namespace lockstep::capi
