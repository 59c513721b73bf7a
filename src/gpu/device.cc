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

}  // namespace lockstep::gpu
