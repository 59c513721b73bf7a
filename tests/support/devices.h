// Running a test on every GPU back end.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/program.h"
#include "lockstep/device.h"

namespace lockstep::test {

// A test on devices derives from DeviceTest and uses LOCKSTEP_TEST_ON_DEVICES. A back end without a device
// skips its tests, or fails them if the environment variable LOCKSTEP_REQUIRE_DEVICES names it.
class DeviceTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  const DeviceHandle& device() const { return device_; }

  // Runs what `encode` lists, with `input` on the device, and returns `count` values that started as zeros.
  template <class Out, class In>
  std::vector<Out> run_kernels(
      const std::vector<In>& input, size_t count,
      const std::function<void(gpu::Encoder&, Address input, Address output)>& encode) {
    std::vector<Out> output(count);
    run_bytes(std::as_bytes(std::span(input)), std::as_writable_bytes(std::span(output)), encode);
    return output;
  }

 private:
  void run_bytes(std::span<const std::byte> input, std::span<std::byte> output,
                 const std::function<void(gpu::Encoder&, Address, Address)>& encode);

  DeviceHandle device_;
};

// Returns whether LOCKSTEP_REQUIRE_DEVICES names the back end.
bool is_required(std::string_view backend);

std::vector<std::string> built_backends();

#define LOCKSTEP_TEST_ON_DEVICES(Suite)                                                      \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Suite);                                      \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::ValuesIn(::lockstep::test::built_backends()), \
                           [](const auto& backend) { return backend.param; })

}  // namespace lockstep::test
