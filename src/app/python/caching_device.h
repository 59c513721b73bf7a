// Wraps a CUDA device so that freed memory is kept for later calls. The driver takes longer to allocate what
// a run needs than the GPU takes to score a hundred frames of 1080p, and each of its frees waits for the
// whole GPU.
#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "gpu/device.h"

namespace lockstep::python {

class CachingDevice final : public gpu::Device {
 public:
  explicit CachingDevice(DeviceHandle device) : device_(std::move(device)) {}

  const DeviceInfo& info() const override { return device_->info(); }
  std::unique_ptr<gpu::Buffer> allocate(size_t bytes, gpu::Memory memory) override;
  const gpu::Kernel& load(const gpu::KernelSet& set, std::string_view variant) override {
    return device_->load(set, variant);
  }
  std::unique_ptr<gpu::Lane> make_lane() override { return device_->make_lane(); }
  std::unique_ptr<gpu::Lane> make_lane_behind(const gpu::Lane& other) override {
    return device_->make_lane_behind(other);
  }
  bool has_matrix_units() override { return device_->has_matrix_units(); }
  bool fuses() override { return device_->fuses(); }

  void empty_cache();

 private:
  class Lease;
  struct Allocation {
    std::unique_ptr<gpu::Buffer> buffer;
    size_t bytes;
    gpu::Memory memory;
  };

  // An allocation stays in its list node, so that returning it to the cache needs no memory and cannot fail.
  using Allocations = std::list<Allocation>;

  Allocations take_cached(size_t bytes, gpu::Memory memory);
  void keep(Allocations& allocation);

  DeviceHandle device_;
  std::mutex mutex_;
  // The most recently freed allocation comes first.
  Allocations cached_;
  size_t cached_bytes_ = 0;
};

}  // namespace lockstep::python
