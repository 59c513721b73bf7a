#include "engine/device_choice.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <string>

#include "core/fail.h"
#include "engine/device_tests.h"
#include "engine/devices.h"
#include "lockstep/self_check.h"

namespace lockstep {
namespace {

constexpr Message kDeviceUnsupported{Severity::kNote, "device_unsupported",
                                     "{backend} {device} cannot be used, so {instead} is used: {reason}"};
constexpr Message kDevicePassedOver{Severity::kWarning, "device_passed_over",
                                    "{backend} {device} cannot be used, so {instead} is used: {reason}"};
constexpr Message kSelfCheckFailed{Severity::kWarning, "self_check_failed",
                                   "{backend} {device} failed its self-check, so {instead} is used: "
                                   "{reason}. Please report what `vmaf parity "
                                   "--backend {backend} --device {index}` prints"};
constexpr Message kNoUsableGpu{Severity::kError, "no_usable_gpu", "--device {devices}: {reason}",
                               std::errc::no_such_device};

// Starting a GPU takes about a second, in which one CPU thread scores some 100 frames of 1080p.
constexpr int64_t kSamplesPerThreadDuringStartUp = int64_t{100} * 1920 * 1080;

// An integrated GPU may lose its speed trial, which wastes its start-up time. It is therefore tried only for
// a job that is this many times as long.
constexpr int kStartUpsWorthATrial = 20;

bool repays_start_ups(const Workload& workload, int start_ups) {
  return workload.samples < 0 ||
         workload.samples >= start_ups * kSamplesPerThreadDuringStartUp * std::max(1U, workload.threads);
}

// Keeps the failures until the choice is made, since their messages say what is used instead.
class Rejections {
 public:
  // Returns whether the work succeeded.
  bool attempt(const DeviceInfo& info, const Message& message, const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      // Only the reason is kept, because the rest of the message advises another back end, which is tried
      // next anyway.
      const Diagnostic& cause = error.diagnostic();
      const std::string reason =
          is(cause, kDeviceUnsupported) ? std::get<std::string>(cause.fields.at("reason")) : error.what();
      all_.push_back(
          {info, error.code() == std::errc::no_such_device ? &kDeviceUnsupported : &message, reason});
      return false;
    }
  }

  // Returns null if the device does not open or fails its self-check.
  DeviceHandle open_checked(const Machine& machine, const DeviceInfo& info) {
    DeviceHandle device;
    const bool works = attempt(info, kDevicePassedOver, [&] { device = machine.open(info); }) &&
                       attempt(info, kSelfCheckFailed, [&] { machine.check(device); });
    return works ? device : nullptr;
  }

  void report(const DeviceHandle& chosen, const WarningSink& warn) const {
    const std::string instead =
        chosen ? fmt::format("{} {}", device_info(*chosen).backend, device_info(*chosen).name) : "the CPU";
    for (const auto& [info, message, reason] : all_) {
      warn(message == &kSelfCheckFailed
               ? diagnose(kSelfCheckFailed, info.backend, info.name, instead, reason, info.index)
               : fill_in(*message, {info.backend, info.name, instead, reason}));
    }
  }

  std::string why_none_is_left() const {
    if (all_.empty()) return "no allowed back end has such a GPU; see --list-devices";
    std::vector<std::string> parts;
    parts.reserve(all_.size());
    for (const auto& [info, message, reason] : all_) {
      parts.push_back(fmt::format("{} {} {}: {}", info.backend, info.index,
                                  message == &kSelfCheckFailed ? "failed its self-check" : "cannot be used",
                                  reason));
    }
    return fmt::format("{}", fmt::join(parts, "; "));
  }

 private:
  struct Rejection {
    DeviceInfo info;
    const Message* message;
    std::string reason;
  };
  std::vector<Rejection> all_;
};

DeviceHandle best_device(const Machine& machine, const Workload& workload,
                         std::span<const std::string_view> backends, Rejections& rejections) {
  if (!repays_start_ups(workload, /*start_ups=*/1)) return nullptr;
  std::vector<DeviceInfo> integrated;
  for (const std::string_view backend : backends) {
    // Metal is never chosen automatically, because it has not yet run on a real Mac.
    if (backend == "metal") continue;
    for (const DeviceInfo& info : machine.list(backend)) {
      if (info.kind == DeviceKind::kIntegrated) integrated.push_back(info);
      if (info.kind != DeviceKind::kDiscrete) continue;
      if (DeviceHandle device = rejections.open_checked(machine, info)) return device;
    }
  }
  if (!machine.frames_per_second || !repays_start_ups(workload, kStartUpsWorthATrial)) return nullptr;
  for (const DeviceInfo& info : integrated) {
    const DeviceHandle device = rejections.open_checked(machine, info);
    double rate = 0;
    const auto trial = [&] { rate = machine.frames_per_second(device, workload.threads); };
    // One trial decides, since the other candidates are nearly always the same GPU in another back end.
    if (device && rejections.attempt(info, kDevicePassedOver, trial))
      return rate > 0 && rate > machine.frames_per_second(nullptr, workload.threads) ? device : nullptr;
  }
  return nullptr;
}

std::vector<DeviceHandle> working_gpus(const Machine& machine, std::span<const int> indices,
                                       std::string_view backend, Rejections& rejections) {
  std::vector<DeviceInfo> gpus = machine.list(backend);
  std::erase_if(gpus, [](const DeviceInfo& info) { return info.kind == DeviceKind::kSoftware; });
  std::vector<DeviceInfo> wanted = indices.empty() ? gpus : std::vector<DeviceInfo>();
  for (const int index : indices) {
    const auto found = std::ranges::find(gpus, index, &DeviceInfo::index);
    if (found == gpus.end()) return {};
    wanted.push_back(*found);
  }
  std::vector<DeviceHandle> devices;
  for (const DeviceInfo& info : wanted) {
    if (DeviceHandle device = rejections.open_checked(machine, info)) {
      devices.push_back(std::move(device));
    } else if (!indices.empty()) {
      return {};
    }
  }
  return devices;
}

Machine machine_without_tests() {
  return {.list = devices_worth_trying,
          .open = [](const DeviceInfo& info) { return open_device(info.backend, info.index); },
          .check = [](const DeviceHandle& /*device*/) {}};
}

}  // namespace

Machine this_machine(const Features& features, const Format& format) {
  Machine machine = machine_without_tests();
  machine.check = [=](const DeviceHandle& device) { check_against_cpu(device, features, format); };
  machine.frames_per_second = [=](const DeviceHandle& device, unsigned threads) {
    return trial_rate(device, features, format, threads);
  };
  return machine;
}

DeviceHandle choose_device(const Machine& machine, const Workload& workload,
                           std::span<const std::string_view> backends, const WarningSink& warn) {
  Rejections rejections;
  DeviceHandle chosen = best_device(machine, workload, backends, rejections);
  rejections.report(chosen, warn);
  return chosen;
}

DeviceHandle choose_device(const Workload& workload, std::span<const std::string_view> backends,
                           const WarningSink& warn) {
  return choose_device(machine_without_tests(), workload, backends, warn);
}

DeviceHandle choose_checked_device(const Workload& workload, std::span<const std::string_view> backends,
                                   const Features& features, const Format& format, const WarningSink& warn) {
  return choose_device(this_machine(features, format), workload, backends, warn);
}

std::vector<DeviceHandle> choose_gpus(const Machine& machine, std::span<const int> indices,
                                      std::span<const std::string_view> backends, const WarningSink& warn) {
  Rejections rejections;
  for (const std::string_view backend : backends) {
    std::vector<DeviceHandle> devices = working_gpus(machine, indices, backend, rejections);
    if (devices.empty()) continue;
    rejections.report(devices.front(), warn);
    return devices;
  }
  fail(kNoUsableGpu, indices.empty() ? "all" : fmt::format("{}", fmt::join(indices, ",")),
       rejections.why_none_is_left());
}

DeviceHandle self_check(const DeviceHandle& device, const Features& features, const Format& format,
                        const WarningSink& warn) {
  if (!device) return nullptr;
  Rejections rejections;
  const auto check = [&] { check_against_cpu(device, features, format); };
  if (rejections.attempt(device_info(*device), kSelfCheckFailed, check)) return device;
  rejections.report(nullptr, warn);
  return nullptr;
}

}  // namespace lockstep
