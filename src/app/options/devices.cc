#include "app/options/devices.h"

#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "core/fail.h"
#include "core/thread_pool.h"
#include "engine/device_choice.h"
#include "lockstep/self_check.h"
#include "simd/target.h"

namespace lockstep::options {
namespace {

DeviceHandle open_named_backend(const DeviceRequest& request, std::string_view backend) {
  if (backend == "cpu") return nullptr;
  if (request.forbidden.contains(backend))
    fail("the {0} back end is asked for, but --no_{0} forbids it; leave out one of the two", backend);
  if (request.gpumask != 0)
    fail("the {} back end is asked for, but --gpumask forbids it; leave out --gpumask", backend);
  const auto own = request.index_of.find(backend);
  return open_device(backend, own != request.index_of.end() ? own->second : request.index.value_or(0));
}

// The first device returned is the job's own, and the others share its work.
std::vector<DeviceHandle> open_named_devices(const DeviceRequest& request, std::string_view backend) {
  std::vector<DeviceHandle> devices{open_named_backend(request, backend)};
  if (!devices.front()) return devices;
  const DeviceInfo& first = device_info(*devices.front());
  std::vector<int> indices = request.further;
  for (const DeviceInfo& other : request.all ? probe_backend(backend).devices : std::vector<DeviceInfo>()) {
    // A software device would only take cores from the decoders of real ones.
    const bool alike = (other.kind == DeviceKind::kSoftware) == (first.kind == DeviceKind::kSoftware);
    if (alike && other.index != first.index) indices.push_back(other.index);
  }
  for (const int index : indices) devices.push_back(open_device(backend, index));
  return devices;
}

std::vector<DeviceHandle> select_devices(const DeviceRequest& request, std::string_view feature_backend,
                                         const Features& features, const Format& format,
                                         const Workload& workload, const WarningSink& warn) {
  if (request.backend != "auto") return open_named_devices(request, request.backend);
  std::vector<std::string_view> allowed;
  for (const std::string_view backend : backend_names()) {
    if (request.forbidden.contains(backend)) continue;
    if (request.index_of.contains(backend)) return open_named_devices(request, backend);
    allowed.push_back(backend);
  }
  if (!feature_backend.empty()) return open_named_devices(request, feature_backend);
  if (request.gpumask != 0) return {nullptr};
  if (!request.index) return {choose_checked_device(workload, allowed, features, format, warn)};
  std::vector<int> indices = request.further;
  if (!request.all) indices.insert(indices.begin(), *request.index);
  return choose_gpus(this_machine(features, format), indices, allowed, warn);
}

}  // namespace

job::Hooks hooks_for(const DeviceRequest& request, const WarningSink& report) {
  // All devices are chosen at once, since the failure of any may move the job to another back end.
  const auto further = std::make_shared<std::vector<DeviceHandle>>();
  return {.report = report,
          .select_device =
              [=](std::string_view feature_backend, const Features& features, const Format& format,
                  const Workload& workload, const WarningSink& warn) {
                const std::vector<DeviceHandle> devices =
                    select_devices(request, feature_backend, features, format, workload, warn);
                further->assign(devices.begin() + 1, devices.end());
                return devices.front();
              },
          .backend_is_named = request.backend != "auto" || !request.index_of.empty(),
          .further_devices = [=](const DeviceHandle& /*first*/) { return std::exchange(*further, {}); },
          .open_backend = [=](std::string_view backend) { return open_named_backend(request, backend); }};
}

std::string device_list() {
  constexpr std::array kKindNames{"discrete", "integrated", "software"};
  std::string text =
      fmt::format("cpu: {}, {} cores\n", simd::name(simd::best_target(/*cpumask=*/0)), usable_cores());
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
