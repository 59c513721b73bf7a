#include "backends/metal/metal_backend.h"

#include <algorithm>

#include "backends/metal/metal_device.h"

namespace lockstep::metal {
namespace {

using Gpu = NS::SharedPtr<MTL::Device>;

constexpr const char* kNeeds = "it needs macOS 13 or later and an Apple GPU of family 7 (M1) or later";

// Kernels need sums over a subgroup, 64-bit integers and buffer addresses.
bool is_usable(MTL::Device* gpu) {
  return gpu->supportsFamily(MTL::GPUFamilyApple7) && gpu->supportsFamily(MTL::GPUFamilyMetal3);
}

std::vector<Gpu> usable_gpus() {
  const auto all = NS::TransferPtr(checked(MTL::CopyAllDevices(), "list the devices"));
  std::vector<Gpu> gpus;
  for (NS::UInteger i = 0; i < all->count(); ++i) {
    auto* gpu = all->object<MTL::Device>(i);
    if (is_usable(gpu)) gpus.push_back(NS::RetainPtr(gpu));
  }
  if (gpus.empty()) fail(std::errc::no_such_device, "metal: no usable device; {}", kNeeds);
  return gpus;
}

DeviceInfo info_of(MTL::Device* gpu) {
  const std::vector<Gpu> gpus = usable_gpus();
  const auto same =
      std::ranges::find_if(gpus, [&](const Gpu& other) { return other->registryID() == gpu->registryID(); });
  return {"metal", static_cast<int>(same - gpus.begin()), gpu->name()->utf8String(), DeviceKind::kIntegrated};
}

DeviceHandle make_device(MTL::Device* gpu, MTL::CommandQueue* queue) {
  return std::make_shared<MetalDevice>(NS::RetainPtr(gpu),
                                       queue != nullptr
                                           ? NS::RetainPtr(queue)
                                           : NS::TransferPtr(checked(gpu->newCommandQueue(), "make a queue")),
                                       info_of(gpu));
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
  const auto pool = make_pool();
  std::vector<DeviceInfo> infos;
  for (const Gpu& gpu : usable_gpus()) infos.push_back(info_of(gpu.get()));
  return infos;
}

DeviceHandle open(int index) {
  const auto pool = make_pool();
  const std::vector<Gpu> gpus = usable_gpus();
  gpu::check_device_index("metal", index, gpus.size());
  return make_device(gpus[index].get(), nullptr);
}

DeviceHandle open_external(void* device, void* queue) {
  if (device == nullptr && queue == nullptr) return open(0);
  const auto pool = make_pool();
  auto* commands = static_cast<MTL::CommandQueue*>(queue);
  auto* gpu = device != nullptr ? static_cast<MTL::Device*>(device) : commands->device();
  if (commands != nullptr && commands->device()->registryID() != gpu->registryID()) {
    fail("metal: the command queue belongs to another device");
  }
  if (!is_usable(gpu))
    fail(std::errc::no_such_device, "metal: {} is not supported; {}", gpu->name()->utf8String(), kNeeds);
  return make_device(gpu, commands);
}

}  // namespace lockstep::metal
