#include "app/python/cuda_frames.h"

#include <limits>

#include "core/usage_error.h"

namespace lockstep::python {

CudaFrames::CudaFrames(const DeviceHandle& device, const Format& format, int planes)
    : gpu_(device_info(*device).index), planes_(planes), copier_(device, format, planes) {}

capi::DeviceFrame CudaFrames::locate(const ArrayVideo& video, int64_t frame, int planes) const {
  if (video.gpu() != gpu_) {
    fail_usage("{} lies on CUDA device {}, and other frames on {}; keep them on one", video.name(),
               *video.gpu(), gpu_);
  }
  const Format& format = video.format();
  capi::DeviceFrame located{.odd_chroma = video.has_odd_chroma()};
  for (int plane = 0; plane < planes; ++plane) {
    const auto [data, pitch, step] = video.plane(frame, plane);
    const auto first = reinterpret_cast<Address>(data);
    const int64_t extent =
        pitch * (format.stored_height(plane) - 1) + step * (format.stored_width(plane) - 1);
    if (pitch < 0 || step < 0 || extent > std::numeric_limits<int>::max() ||
        first % format.sample_bytes() != 0) {
      fail_usage(
          "a plane of {} is reversed, unaligned or spread over more than 2 GiB; give a contiguous copy",
          video.name());
    }
    located.components.at(plane) = {first, static_cast<int>(pitch),
                                    static_cast<int>(step / format.sample_bytes())};
  }
  return located;
}

Picture CudaFrames::copy(const ArrayVideo& video, int64_t frame, uint32_t index) {
  const capi::DeviceFrame located = locate(video, frame, planes_);
  try {
    return copier_.copy_unchecked({&located, 1}, index).front();
  } catch (const Error& error) {
    if (error.code() != std::errc::invalid_argument) throw;
    fail_usage("{}", error.what());  // samples beyond the depth, as on the host
  }
}

}  // namespace lockstep::python
