// The list of back ends.
#include "engine/devices.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <array>

#include "backends/cuda/cuda_backend.h"
#include "backends/hip/hip_backend.h"
#include "backends/metal/metal_backend.h"
#include "backends/sycl/sycl_backend.h"
#include "backends/vulkan/vulkan_backend.h"
#include "core/fail.h"
#include "gpu/device.h"
#include "lockstep/device.h"

namespace lockstep {
namespace {

struct Backend {
  std::string_view name;
  // Names what must be installed to build the back end.
  std::string_view tools;
  // The functions are null if this build lacks the back end.
  std::vector<DeviceInfo> (*list)() = nullptr;
  DeviceHandle (*open)(int index) = nullptr;
  // A back end that is slow to list its devices offers this quick test.
  bool (*may_have_gpu)() = nullptr;
  std::vector<gpu::PciAddress> (*pci_addresses)() = nullptr;
};

// The back ends are in order of preference.
constexpr auto kBackends = std::to_array<Backend>({
    {
        .name = "cuda",
        .tools = "a CUDA toolkit (12 or later)",
#ifdef LOCKSTEP_HAS_CUDA
        .list = cuda::list_devices,
        .open = cuda::open,
        .pci_addresses = cuda::pci_addresses,
#endif
    },
    {
        .name = "vulkan",
        .tools = "glslc and the Vulkan headers (scripts/setup)",
#ifdef LOCKSTEP_HAS_VULKAN
        .list = vulkan::list_devices,
        .open = vulkan::open,
        .pci_addresses = vulkan::pci_addresses,
#endif
    },
    {
        .name = "sycl",
        .tools = "Intel's DPC++ compiler (scripts/setup --all)",
#ifdef LOCKSTEP_HAS_SYCL
        .list = sycl::list_devices,
        .open = sycl::open,
        .may_have_gpu = sycl::may_have_gpu,
#endif
    },
    {
        .name = "hip",
        .tools = "HIP's headers and clang 17 or later (scripts/setup --all)",
#ifdef LOCKSTEP_HAS_HIP
        .list = hip::list_devices,
        .open = hip::open,
#endif
    },
    {
        .name = "metal",
        .tools = "Xcode's Metal toolchain and metal-cpp on a Mac",
#ifdef LOCKSTEP_HAS_METAL
        .list = metal::list_devices,
        .open = metal::open,
#endif
    },
});

const Backend& find_backend(std::string_view name) {
  const auto* found = std::ranges::find(kBackends, name, &Backend::name);
  if (found == kBackends.end()) {
    fail("there is no back end \"{}\"; the names are cpu, {}", name, fmt::join(backend_names(), ", "));
  }
  if (found->list == nullptr) {
    fail(std::errc::function_not_supported,
         "this build has no {} back end; install {}, and build with `cmake --preset default`", name,
         found->tools);
  }
  return *found;
}

}  // namespace

std::span<const std::string_view> backend_names() {
  static constexpr auto kNames = [] {
    std::array<std::string_view, kBackends.size()> names;
    std::ranges::transform(kBackends, names.begin(), &Backend::name);
    return names;
  }();
  return kNames;
}

bool is_built(std::string_view backend) {
  const auto* found = std::ranges::find(kBackends, backend, &Backend::name);
  return found != kBackends.end() && found->list != nullptr;
}

void require_built(std::string_view backend) { find_backend(backend); }

BackendInfo probe_backend(std::string_view backend) {
  try {
    BackendInfo info{find_backend(backend).list(), ""};
    if (info.devices.empty()) info.problem = fmt::format("{}: the driver found no device", backend);
    return info;
  } catch (const Error& error) {
    return {{}, error.what()};
  }
}

DeviceHandle open_device(std::string_view backend, int index) {
  if (backend == "cpu") return nullptr;
  return find_backend(backend).open(index);
}

const DeviceInfo& device_info(const gpu::Device& device) { return device.info(); }

std::vector<DeviceInfo> devices_worth_trying(std::string_view backend) {
  if (!is_built(backend)) return {};
  const auto may_have_gpu = find_backend(backend).may_have_gpu;
  if (may_have_gpu != nullptr && !may_have_gpu()) return {};
  return probe_backend(backend).devices;
}

std::vector<gpu::PciAddress> pci_addresses(std::string_view backend) {
  const auto list = find_backend(backend).pci_addresses;
  return list != nullptr ? list() : std::vector<gpu::PciAddress>();
}

}  // namespace lockstep
