#include "metal/emulation/emulated_device.h"

#include <atomic>
#include <cstring>
#include <deque>

#include "core/fail.h"
#include "gpu/device.h"
#include "metal/emulation/fibers.h"
#include "metal/emulation/kernels.h"

namespace lockstep::test {
namespace {

std::deque<HostKernel>& host_kernels() {
  static std::deque<HostKernel> all;
  return all;
}

struct EmulatedKernel final : gpu::Kernel {
  explicit EmulatedKernel(const HostKernel& compiled) : host(compiled) {}
  const HostKernel& host;
  mutable std::atomic<bool> has_run = false;
};

class EmulatedBuffer final : public gpu::Buffer {
 public:
  EmulatedBuffer(DeviceHandle device, size_t bytes, gpu::Memory memory)
      : device_(std::move(device)), block_(allocate_host_block(bytes)), memory_(memory) {
    std::memset(block_->data(), 0xA5, bytes);
  }

  std::byte* data() const override { return block_->data(); }
  bool on_host() const override { return memory_ == gpu::Memory::kPinned; }
  gpu::Device& device() const override { return *device_; }

 private:
  DeviceHandle device_;
  std::unique_ptr<Block> block_;
  gpu::Memory memory_;
};

// An emulated lane runs a submission before submit() returns.
class EmulatedLane final : public gpu::Lane {
 public:
  explicit EmulatedLane(int subgroup_width) : subgroup_width_(subgroup_width) {}

  void submit(const gpu::Submission& submission) override {
    copy(submission.uploads);
    if (const gpu::Span& clear = submission.clear; clear.bytes > 0)
      std::memset(clear.buffer->data() + clear.offset, 0, clear.bytes);
    for (const gpu::Dispatch& dispatch : submission.dispatches) run(dispatch);
    copy(submission.downloads);
  }

  void wait() override {}

 private:
  static void copy(const std::vector<gpu::Copy>& copies) {
    for (const gpu::Copy& one : copies)
      std::memcpy(one.to->data() + one.to_offset, one.from.buffer->data() + one.from.offset, one.from.bytes);
  }

  void run(const gpu::Dispatch& dispatch) {
    const auto& kernel = static_cast<const EmulatedKernel&>(*dispatch.kernel);
    kernel.has_run = true;
    if (subgroup_width_ == 0) return;
    for (int y = 0; y < dispatch.groups.y; ++y) {
      for (int x = 0; x < dispatch.groups.x; ++x) {
        const Launch launch{dispatch.params.data(), static_cast<unsigned>(x), static_cast<unsigned>(y)};
        backwards_ = !backwards_;
        fibers::run({kernel.host.group_size, subgroup_width_, kernel.host.shared_bytes, backwards_,
                     kernel.host.run_thread, &launch});
      }
    }
  }

  int subgroup_width_;
  bool backwards_ = false;
};

class EmulatedDevice final : public gpu::Device {
 public:
  EmulatedDevice(int subgroup_width, bool has_matrix_units)
      : subgroup_width_(subgroup_width),
        has_matrix_units_(has_matrix_units),
        info_{"metal", 0, fmt::format("emulation with subgroups of {}", subgroup_width),
              DeviceKind::kSoftware} {
    for (const HostKernel& compiled : host_kernels()) {
      if (has_matrix_units || !std::string_view(compiled.variant).ends_with("MATRIX=1"))
        kernels_.emplace_back(compiled);
    }
  }

  const DeviceInfo& info() const override { return info_; }

  std::unique_ptr<gpu::Buffer> allocate(size_t bytes, gpu::Memory memory) override {
    return std::make_unique<EmulatedBuffer>(shared_from_this(), bytes, memory);
  }

  const gpu::Kernel& load(const gpu::KernelSet& set, std::string_view variant) override {
    for (const EmulatedKernel& kernel : kernels_) {
      if (kernel.host.name == set.name && kernel.host.variant == variant) return kernel;
    }
    fail(std::errc::function_not_supported, "the emulation has no kernel {} with \"{}\"", set.name, variant);
  }

  std::unique_ptr<gpu::Lane> make_lane() override { return std::make_unique<EmulatedLane>(subgroup_width_); }

  bool has_matrix_units() override { return has_matrix_units_; }

  const std::deque<EmulatedKernel>& kernels() const { return kernels_; }

 private:
  int subgroup_width_;
  bool has_matrix_units_;
  DeviceInfo info_;
  std::deque<EmulatedKernel> kernels_;
};

}  // namespace

bool list_host_kernel(const HostKernel& kernel) {
  host_kernels().push_back(kernel);
  return true;
}

DeviceHandle open_emulation(int subgroup_width, bool has_matrix_units) {
  return std::make_shared<EmulatedDevice>(subgroup_width, has_matrix_units);
}

std::set<std::string> kernels_not_run(const gpu::Device& emulation) {
  std::set<std::string> names;
  for (const EmulatedKernel& kernel : dynamic_cast<const EmulatedDevice&>(emulation).kernels()) {
    if (!kernel.has_run) names.insert(fmt::format("{} {}", kernel.host.source, kernel.host.variant));
  }
  return names;
}

}  // namespace lockstep::test
