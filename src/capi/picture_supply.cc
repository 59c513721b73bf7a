#include "capi/picture_supply.h"

#include <algorithm>
#include <cstring>

#include "capi/host_cache.h"
#include "core/fail.h"
#include "gpu/transfer.h"

namespace lockstep::capi {

// New blocks are zeroed for clients that fill only luma.
HostSupply::HostSupply(const Format& format, unsigned count, const DeviceHandle& device)
    : pool_(std::in_place, format, format.planes(),
            [device](size_t bytes) {
              std::unique_ptr<Block> block =
                  device ? device->allocate(bytes, gpu::Memory::kPinned) : allocate_host_block(bytes);
              std::memset(block->data(), 0, bytes);
              return block;
            }),
      available_(std::max(count, 2U)) {}

Loan HostSupply::fetch() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return available_ > 0 || !pool_; });
  if (!pool_) fail("the pool of pictures has been closed");
  Picture picture = pool_->take();
  --available_;
  lock.unlock();
  return {{nullptr, [self = shared_from_this()](const void*) { self->give_back(); }}, std::move(picture)};
}

void HostSupply::give_back() {
  const std::scoped_lock lock(mutex_);
  ++available_;
  changed_.notify_one();
}

void HostSupply::close() {
  const std::scoped_lock lock(mutex_);
  pool_.reset();
  changed_.notify_all();
}

DeviceSupply::DeviceSupply(const Format& format, Kind kind, const DeviceHandle& device)
    : kind_(kind),
      device_(device),
      pool_(gpu::picture_pool(device, kind == Kind::kDevice ? gpu::Memory::kDevice : gpu::Memory::kPinned,
                              format, format.planes())) {}

Loan DeviceSupply::fetch() {
  if (kind_ == Kind::kHost) return {.picture = allocate_zeroed_picture(format())};
  if (watching_) return {.picture = mark_->take_marked()};
  Picture picture = pool_.take();
  if (kind_ == Kind::kPinned) std::memset(picture.block()->data(), 0, pool_.layout().bytes);
  return {.picture = std::move(picture)};
}

void DeviceSupply::watch_chroma() {
  if (kind_ != Kind::kDevice || mark_) return;
  mark_.emplace(*device_, pool_);
  watching_ = true;
}

bool DeviceSupply::lacks_chroma(const Picture& reference, const Picture& distorted) {
  if (!watching_) return false;
  if (mark_->is_on_either(reference, distorted)) return true;
  // Each check waits for the device, which takes as long as scoring the pair. A client copies all pairs
  // alike, so a few checks are enough.
  constexpr int kEnoughPairs = 8;
  if (++whole_pairs_ == kEnoughPairs) watching_ = false;
  return false;
}

}  // namespace lockstep::capi
