#include "app/python/cuda_frames.h"

#include <limits>
#include <map>
#include <mutex>

#include "app/python/caching_device.h"
#include "core/usage_error.h"

namespace lockstep::python {
namespace {

struct OpenDevices {
  std::mutex mutex;
  std::map<int, std::shared_ptr<CachingDevice>> by_index;
};

// The devices are never closed, since the driver may already be gone at exit.
OpenDevices& open_devices() {
  static auto& devices = *new OpenDevices();
  return devices;
}

}  // namespace

DeviceHandle cuda_device(int index) {
  const std::scoped_lock lock(open_devices().mutex);
  auto& devices = open_devices().by_index;
  if (!devices.contains(index))
    devices.emplace(index, std::make_shared<CachingDevice>(open_device("cuda", index)));
  return devices.at(index);
}

void empty_cache() {
  const std::scoped_lock lock(open_devices().mutex);
  for (const auto& [index, device] : open_devices().by_index) device->empty_cache();
}

Picture copy_within_device(const ArrayVideo& video, int64_t frame, uint32_t index, int planes,
                           capi::FrameCopier& copier) {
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
  try {
    return copier.copy_unchecked({&located, 1}, index).front();
  } catch (const Error& error) {
    if (error.code() != std::errc::invalid_argument) throw;
    // Samples that exceed the bit depth are a usage error, as they are on the host.
    fail_usage("{}: {}", video.name(), error.what());
  }
}

}  // namespace lockstep::python
