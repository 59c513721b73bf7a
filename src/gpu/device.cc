#include "gpu/device.h"

#include "core/fail.h"

namespace lockstep::gpu {

const KernelImage& find_image(const KernelSet& set, std::string_view variant, std::string_view backend) {
  for (const KernelImage& image : set.images) {
    if (image.variant == variant && image.backend == backend) return image;
  }
  fail(std::errc::function_not_supported, "{}: this build has no kernel {} with \"{}\"", backend, set.name,
       variant);
}

void check_device_index(std::string_view backend, int index, size_t count) {
  if (count == 0) fail(std::errc::no_such_device, "{}: the driver found no device", backend);
  if (index < 0 || static_cast<size_t>(index) >= count) {
    fail("{}: there is no device {}; they are numbered from 0 to {}", backend, index, count - 1);
  }
}

}  // namespace lockstep::gpu
