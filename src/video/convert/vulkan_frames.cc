#include "video/convert/vulkan_frames.h"

#include "core/fail.h"

namespace lockstep::video {

#ifdef LOCKSTEP_HAS_VULKAN
int vulkan_driver_index(const gpu::Device& device) { return vulkan::driver_index(device); }

DeviceHandle borrow_vulkan_device(const std::shared_ptr<const HardwareDecoders>& decoders) {
  vulkan::SharedDevice shared = decoders->vulkan_device().value();
  shared.owner = decoders;
  return vulkan::borrow(shared);
}

std::unique_ptr<vulkan::Importer> make_image_importer(const DeviceHandle& device) {
  return vulkan::make_importer(device);
}
#else
namespace {
[[noreturn]] void fail_without_vulkan() { fail("this build has no vulkan back end"); }
}  // namespace

int vulkan_driver_index(const gpu::Device& /*device*/) { fail_without_vulkan(); }
DeviceHandle borrow_vulkan_device(const std::shared_ptr<const HardwareDecoders>& /*decoders*/) {
  fail_without_vulkan();
}
std::unique_ptr<vulkan::Importer> make_image_importer(const DeviceHandle& /*device*/) {
  fail_without_vulkan();
}
#endif

}  // namespace lockstep::video
