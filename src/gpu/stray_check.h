// Finding samples that do not fit their depth, while frames are repacked.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "gpu/device.h"

namespace lockstep::gpu {

class StrayCheck {
 public:
  explicit StrayCheck(Device& device)
      : flag_(device.allocate(sizeof(uint32_t), Memory::kDevice)),
        flag_on_host_(device.allocate(sizeof(uint32_t), Memory::kPinned)) {}

  // Pass this address as SampleBits::strays.
  Address address() const { return flag_->address(); }

  // Runs the dispatches and waits. Returns false if one of them met a bit outside the samples' depth.
  [[nodiscard]] bool run(Lane& lane, std::vector<Dispatch> dispatches) const {
    const Span flag{flag_.get(), 0, sizeof(uint32_t)};
    const Submission submission{
        .clear = flag, .dispatches = std::move(dispatches), .downloads = {{flag, flag_on_host_.get()}}};
    lane.submit(submission);
    lane.wait();
    return *reinterpret_cast<const uint32_t*>(flag_on_host_->data()) == 0;
  }

 private:
  std::unique_ptr<Buffer> flag_;
  std::unique_ptr<Buffer> flag_on_host_;
};

}  // namespace lockstep::gpu
