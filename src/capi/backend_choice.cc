#include "capi/backend_choice.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <cstdlib>

#include "core/fail.h"
#include "core/os/process.h"
#include "core/parse_exactly.h"
#include "engine/device_choice.h"

namespace lockstep::capi {
namespace {

constexpr Message kBackendMasked{
    Severity::kWarning, "backend_masked",
    "VMAF_BACKEND={backend} is ignored, since this program's gpumask forbids a GPU"};
constexpr Message kKeptOnCpu{Severity::kWarning, "kept_on_cpu",
                             "VMAF_BACKEND=cpu keeps the metrics that ask for {backend} on the CPU"};

constexpr std::string_view kCpu = "cpu";
constexpr std::string_view kAuto = "auto";

}  // namespace

BackendChoice::BackendChoice(const VmafConfiguration& configuration, WarningSink warn)
    : warn_(std::move(warn)), gpu_masked_(configuration.gpumask != 0), threads_(configuration.n_threads) {
  const std::string text = os::environment_variable("VMAF_BACKEND");
  if (text.empty()) return;
  parse(text);
  if (backend_.empty() || backend_ == kCpu || backend_ == kAuto) return;

  const BackendInfo found = probe_backend(backend_);
  if (found.devices.empty()) fail(std::errc::no_such_device, "VMAF_BACKEND={}: {}", text, found.problem);
  if (index_ >= std::ssize(found.devices)) {
    fail(std::errc::no_such_device, "VMAF_BACKEND={}: the last {} device is number {}", text, backend_,
         found.devices.size() - 1);
  }
  if (gpu_masked_) warn_(diagnose(kBackendMasked, text));
}

void BackendChoice::parse(std::string_view text) {
  std::string plain;
  for (const char character : text) {
    if (std::string_view(" \t\r\n").find(character) != std::string_view::npos) continue;
    plain += character >= 'A' && character <= 'Z' ? static_cast<char>(character - 'A' + 'a') : character;
  }
  const size_t colon = plain.find(':');
  backend_ = plain.substr(0, colon);
  const bool is_gpu = std::ranges::count(backend_names(), backend_) > 0;
  bool is_valid = is_gpu || plain.empty() || plain == kCpu || plain == kAuto;
  if (is_gpu && colon != std::string::npos) {
    index_ = parse_exactly<int>(std::string_view(plain).substr(colon + 1)).value_or(-1);
    is_valid = index_ >= 0;
  }
  if (!is_valid) {
    fail("VMAF_BACKEND must be cpu, auto or one of {}, which may name a device as in cuda:1; it is \"{}\"",
         fmt::join(backend_names(), ", "), text);
  }
}

DeviceHandle BackendChoice::open_default() {
  if (gpu_masked_ || backend_ == kCpu) return nullptr;
  if (backend_.empty() || (attached_ && backend_ == kAuto)) return attached_;
  if (attached_) {
    const DeviceInfo& info = device_info(*attached_);
    if (info.backend == backend_ && index_.value_or(info.index) == info.index) return attached_;
  }
  if (!opened_) {
    // Warnings are dropped here, because open_trusted makes the final choice and reports them.
    opened_ = backend_ == kAuto ? choose_device({.threads = threads_}, backend_names(), ignore_warning)
                                : open_device(backend_, index_.value_or(0));
  }
  return opened_;
}

DeviceHandle BackendChoice::open_trusted(const Features& features, const Format& format) {
  if (backend_ != kAuto || attached_ || gpu_masked_) return open_default();
  Machine machine = this_machine(features, format);
  // An open device is reused, since pictures that were preallocated on it save a copy only with the same
  // handle.
  machine.open = [this](const DeviceInfo& info) {
    const bool is_open =
        opened_ && device_info(*opened_).backend == info.backend && device_info(*opened_).index == info.index;
    return is_open ? opened_ : open_device(info.backend, info.index);
  };
  opened_ = choose_device(machine, {.threads = threads_}, backend_names(), warn_);
  return opened_;
}

DeviceHandle BackendChoice::open_named(std::string_view backend) const {
  if (backend_ == kCpu) {
    warn_(diagnose(kKeptOnCpu, backend));
    return nullptr;
  }
  return attached_ && device_info(*attached_).backend == backend ? attached_ : open_device(backend);
}

}  // namespace lockstep::capi
