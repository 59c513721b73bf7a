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
  std::vector<DeviceInfo> (*list)();
  DeviceHandle (*open)(int index);
  bool (*may_have_gpu)() = [] { return true; };  // for one that is slow to find that it has none
};

const std::vector<Backend>& built_backends() {
  static const std::vector<Backend> backends{
#ifdef LOCKSTEP_HAS_CUDA
      {"cuda", cuda::list_devices, cuda::open},
#endif
#ifdef LOCKSTEP_HAS_VULKAN
      {"vulkan", vulkan::list_devices, vulkan::open},
#endif
#ifdef LOCKSTEP_HAS_SYCL
      {"sycl", sycl::list_devices, sycl::open, sycl::may_have_gpu},
#endif
#ifdef LOCKSTEP_HAS_HIP
      {"hip", hip::list_devices, hip::open},
#endif
#ifdef LOCKSTEP_HAS_METAL
      {"metal", metal::list_devices, metal::open},
#endif
  };
  return backends;
}

std::string_view tools_for(std::string_view backend) {
  if (backend == "cuda") return "a CUDA toolkit (12 or later)";
  if (backend == "vulkan") return "glslc and the Vulkan headers (scripts/setup)";
  if (backend == "sycl") return "Intel's DPC++ compiler (scripts/setup --all)";
  if (backend == "hip") return "HIP's headers and clang 17 or later (scripts/setup --all)";
  return "Xcode's Metal toolchain and metal-cpp on a Mac";
}

const Backend& find_backend(std::string_view name) {
  const auto found = std::ranges::find(built_backends(), name, &Backend::name);
  if (found != built_backends().end()) return *found;
  if (std::ranges::count(backend_names(), name) == 0) {
    fail("there is no back end \"{}\"; the names are cpu, {}", name, fmt::join(backend_names(), ", "));
  }
  fail(std::errc::function_not_supported, "this build has no {} back end; install {}, and build again", name,
       tools_for(name));
}

// Starting a GPU takes about a second, in which one CPU thread scores some 100 frames of 1080p.
constexpr int64_t kSamplesPerThreadDuringStartUp = int64_t{100} * 1920 * 1080;

}  // namespace

std::span<const std::string_view> backend_names() {
  static constexpr std::array<std::string_view, 5> kNames{"cuda", "vulkan", "sycl", "hip", "metal"};
  return kNames;
}

bool is_built(std::string_view backend) {
  return std::ranges::count(built_backends(), backend, &Backend::name) > 0;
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

DeviceHandle choose_device(const Workload& workload, std::span<const std::string_view> backends,
                           const WarningSink& warn) {
  if (workload.samples >= 0 &&
      workload.samples < kSamplesPerThreadDuringStartUp * std::max(1U, workload.threads)) {
    return nullptr;
  }
  for (const std::string_view backend : backends) {
    if (backend == "metal") continue;  // it has never run on a Mac
    if (!is_built(backend) || !find_backend(backend).may_have_gpu()) continue;
    for (const DeviceInfo& info : probe_backend(backend).devices) {
      if (info.kind != DeviceKind::kDiscrete) continue;
      try {
        return open_device(backend, info.index);
      } catch (const Error& error) {
        warn(fmt::format("{} is passed over: {}", info.name, error.what()));
      }
    }
  }
  return nullptr;
}

}  // namespace lockstep
