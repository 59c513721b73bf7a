#include "app/python/caching_device.h"

#include <algorithm>

#include "lockstep/error.h"

namespace lockstep::python {

// A lease can stand in for the back end's own buffer, since its lanes use only a buffer's address.
class CachingDevice::Lease final : public gpu::Buffer {
 public:
  Lease(CachingDevice& device, Allocations allocation)
      : device_(device), owner_(device.shared_from_this()), allocation_(std::move(allocation)) {}
  ~Lease() override { device_.keep(allocation_); }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  std::byte* data() const override { return allocation_.front().buffer->data(); }
  bool on_host() const override { return allocation_.front().buffer->on_host(); }
  gpu::Device& device() const override { return device_; }

 private:
  CachingDevice& device_;
  DeviceHandle owner_;
  Allocations allocation_;
};

std::unique_ptr<gpu::Buffer> CachingDevice::allocate(size_t bytes, gpu::Memory memory) {
  Allocations allocation = take_cached(bytes, memory);
  if (allocation.empty()) {
    try {
      allocation.push_back({device_->allocate(bytes, memory), bytes, memory});
    } catch (const Error&) {
      empty_cache();
      allocation.push_back({device_->allocate(bytes, memory), bytes, memory});
    }
  }
  return std::make_unique<Lease>(*this, std::move(allocation));
}

CachingDevice::Allocations CachingDevice::take_cached(size_t bytes, gpu::Memory memory) {
  const std::scoped_lock lock(mutex_);
  Allocations taken;
  const auto found = std::ranges::find_if(
      cached_, [&](const Allocation& cached) { return cached.bytes == bytes && cached.memory == memory; });
  if (found == cached_.end()) return taken;
  cached_bytes_ -= bytes;
  taken.splice(taken.begin(), cached_, found);
  return taken;
}

void CachingDevice::keep(Allocations& allocation) {
  constexpr size_t kMostBytes = size_t{3} << 29;
  constexpr size_t kMostAllocations = 1024;
  const std::scoped_lock lock(mutex_);
  cached_bytes_ += allocation.front().bytes;
  cached_.splice(cached_.begin(), allocation);
  for (; cached_bytes_ > kMostBytes || cached_.size() > kMostAllocations; cached_.pop_back())
    cached_bytes_ -= cached_.back().bytes;
}

void CachingDevice::empty_cache() {
  const std::scoped_lock lock(mutex_);
  cached_.clear();
  cached_bytes_ = 0;
}

}  // namespace lockstep::python
