#include "app/options/devices.h"

#include <array>
#include <vector>

#include "core/fail.h"
#include "core/thread_pool.h"
#include "lockstep/self_check.h"
#include "simd/target.h"

namespace lockstep::options {
namespace {

// --device without a back end: the best one that has such a GPU.
std::string_view backend_with_gpu(std::span<const std::string_view> backends, const DeviceRequest& request) {
  for (const std::string_view backend : backends) {
    for (const DeviceInfo& device : probe_backend(backend).devices) {
      if (device.index == request.index && device.kind != DeviceKind::kSoftware) return backend;
    }
  }
  fail(std::errc::no_such_device, "--device {}: no allowed back end has such a GPU; see --list-devices",
       request.all ? "all" : std::to_string(request.index.value()));
}

DeviceHandle open_named_backend(const DeviceRequest& request, std::string_view backend) {
  if (backend == "cpu") return nullptr;
  if (request.forbidden.contains(backend))
    fail("the {0} back end is asked for, but --no_{0} forbids it", backend);
  if (request.gpumask != 0) fail("the {} back end is asked for, but --gpumask forbids it", backend);
  const auto own = request.index_of.find(backend);
  return open_device(backend, own != request.index_of.end() ? own->second : request.index.value_or(0));
}

DeviceHandle select_device(const DeviceRequest& request, std::string_view feature_backend,
                           const Features& features, const Format& format, const Workload& workload,
                           const WarningSink& warn) {
  if (request.backend != "auto") return open_named_backend(request, request.backend);
  std::vector<std::string_view> allowed;
  for (const std::string_view backend : backend_names()) {
    if (request.forbidden.contains(backend)) continue;
    if (request.index_of.contains(backend)) return open_named_backend(request, backend);
    allowed.push_back(backend);
  }
  if (!feature_backend.empty()) return open_named_backend(request, feature_backend);
  if (request.gpumask != 0) return nullptr;
  if (request.index) return open_named_backend(request, backend_with_gpu(allowed, request));
  return self_check(choose_device(workload, allowed, warn), features, format, warn);
}

// A software device would only take cores from the decoders of real ones.
std::vector<DeviceHandle> further_devices(const DeviceRequest& request, const DeviceHandle& first) {
  const DeviceInfo& chosen = device_info(*first);
  std::vector<int> indices = request.further;
  for (const DeviceInfo& other :
       request.all ? probe_backend(chosen.backend).devices : std::vector<DeviceInfo>()) {
    const bool alike = (other.kind == DeviceKind::kSoftware) == (chosen.kind == DeviceKind::kSoftware);
    if (alike && other.index != chosen.index) indices.push_back(other.index);
  }
  std::vector<DeviceHandle> devices;
  devices.reserve(indices.size());
  for (const int index : indices) devices.push_back(open_device(chosen.backend, index));
  return devices;
}

}  // namespace

job::Hooks hooks_for(const DeviceRequest& request, const WarningSink& report) {
  return {.report = report,
          .select_device =
              [=](std::string_view feature_backend, const Features& features, const Format& format,
                  const Workload& workload, const WarningSink& warn) {
                return select_device(request, feature_backend, features, format, workload, warn);
              },
          .backend_is_named = request.backend != "auto" || !request.index_of.empty(),
          .further_devices = std::bind_front(further_devices, request),
          .open_backend = [=](std::string_view backend) { return open_named_backend(request, backend); }};
}

std::string device_list() {
  constexpr std::array kKindNames{"discrete", "integrated", "software"};
  std::string text = fmt::format("cpu: {}, {} cores\n", simd::name(simd::best_target(0)), usable_cores());
  for (const std::string_view backend : backend_names()) {
    const BackendInfo info = probe_backend(backend);
    if (info.devices.empty()) text += fmt::format("{}: none ({})\n", backend, info.problem);
    for (const DeviceInfo& device : info.devices) {
      text += fmt::format("{} {}: {} ({})\n", backend, device.index, device.name,
                          kKindNames.at(static_cast<size_t>(device.kind)));
    }
  }
  return text;
}

}  // namespace lockstep::options
