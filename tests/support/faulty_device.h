// A real device behind a driver that gets something wrong.
#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "gpu/device.h"

namespace lockstep::test {

struct Faults {
  // `on_call` runs before each call of the driver, and may throw.
  std::function<void()> on_call = [] {};
  // `tamper` may edit each submission that runs kernels.
  std::function<void(gpu::Submission&)> tamper = [](gpu::Submission&) {};
};

class FaultyDevice final : public gpu::Device {
 public:
  FaultyDevice(DeviceHandle real, Faults faults) : real_(std::move(real)), faults_(std::move(faults)) {}

  const DeviceInfo& info() const override { return real_->info(); }
  bool fuses() override { return real_->fuses(); }
  std::unique_ptr<gpu::Buffer> allocate(size_t bytes, gpu::Memory memory) override {
    faults_.on_call();
    return real_->allocate(bytes, memory);
  }
  const gpu::Kernel& load(const gpu::KernelSet& set, std::string_view variant) override {
    faults_.on_call();
    return real_->load(set, variant);
  }
  std::unique_ptr<gpu::Lane> make_lane() override {
    faults_.on_call();
    return std::make_unique<Lane>(real_->make_lane(), faults_);
  }

 private:
  struct Lane final : gpu::Lane {
    Lane(std::unique_ptr<gpu::Lane> lane, Faults planted)
        : real(std::move(lane)), faults(std::move(planted)) {}
    void submit(const gpu::Submission& submission) override {
      faults.on_call();
      gpu::Submission edited = submission;
      if (!edited.dispatches.empty()) faults.tamper(edited);
      real->submit(edited);
    }
    void wait() override {
      faults.on_call();
      real->wait();
    }

    std::unique_ptr<gpu::Lane> real;
    Faults faults;
  };

  DeviceHandle real_;
  Faults faults_;
};

}  // namespace lockstep::test
