#include "support/devices.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "gpu/transfer.h"

namespace lockstep::test {
namespace {

// Devices stay open between tests, since loading kernels is slow, but must close before the drivers do.
class OpenDevices : public testing::Environment {
 public:
  void TearDown() override { by_backend.clear(); }
  std::map<std::string, DeviceHandle> by_backend;
};

auto* const open_devices = static_cast<OpenDevices*>(testing::AddGlobalTestEnvironment(new OpenDevices));

std::string_view required_backends() {
  const char* names = std::getenv("LOCKSTEP_REQUIRE_DEVICES");
  return names != nullptr ? names : "";
}

}  // namespace

bool is_required(std::string_view backend) {
  return required_backends().find(backend) != std::string_view::npos;
}

std::vector<std::string> built_backends() {
  std::vector<std::string> names;
  for (const std::string_view name : backend_names()) {
    if (std::string_view(LOCKSTEP_BUILT_BACKENDS).find(name) != std::string_view::npos || is_required(name)) {
      names.emplace_back(name);
    }
  }
  return names;
}

void DeviceTest::SetUp() {
  DeviceHandle& opened = open_devices->by_backend[GetParam()];
  if (!opened) {
    if (const BackendInfo info = probe_backend(GetParam()); info.devices.empty()) {
      ASSERT_FALSE(is_required(GetParam())) << info.problem;
      GTEST_SKIP() << info.problem;
    }
    opened = open_device(GetParam());
  }
  device_ = opened;
}

void DeviceTest::run_bytes(std::span<const std::byte> input, std::span<std::byte> output,
                           const std::function<void(gpu::Encoder&, Address, Address)>& encode) {
  const auto in = gpu::upload(*device_, input);
  const auto out = device_->allocate(output.size(), gpu::Memory::kDevice);
  const auto host = device_->allocate(output.size(), gpu::Memory::kPinned);
  const gpu::Span whole{out.get(), 0, output.size()};
  gpu::Submission submission{.clear = whole, .downloads = {{whole, host.get()}}};
  gpu::Encoder encoder(submission.dispatches, {});
  encode(encoder, in->address(), out->address());
  const auto lane = device_->make_lane();
  lane->submit(submission);
  lane->wait();
  std::copy_n(host->data(), output.size(), output.data());
}

}  // namespace lockstep::test
