#include "capi/host_cache.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

namespace lockstep::capi {
namespace {

constexpr size_t kMaxBlocks = 32;
constexpr size_t kMaxBytes = size_t{512} << 20;
constexpr size_t kMaxIdleBytes = size_t{64} << 20;

class BlockCache {
 public:
  // Never destroyed, since a client may release pictures while the process exits.
  static BlockCache& instance() {
    static auto* const cache = new BlockCache;
    return *cache;
  }

  // The newest of that size, which is the likeliest to be in the processor's cache.
  std::unique_ptr<Block> take(size_t bytes) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(spares_, bytes, &Spare::bytes);
    if (found == spares_.end()) return allocate_host_block(bytes);
    std::unique_ptr<Block> block = std::move(found->block);
    spares_.erase(found);
    bytes_ -= bytes;
    return block;
  }

  void give_back(std::unique_ptr<Block> block, size_t bytes) {
    const std::scoped_lock lock(mutex_);
    spares_.insert(spares_.begin(), {std::move(block), bytes});
    bytes_ += bytes;
    drop_oldest(kMaxBytes);
  }

  void trim() {
    const std::scoped_lock lock(mutex_);
    drop_oldest(kMaxIdleBytes);
  }

 private:
  struct Spare {
    std::unique_ptr<Block> block;
    size_t bytes;
  };

  BlockCache() { spares_.reserve(kMaxBlocks + 1); }  // so that giving a block back cannot fail

  void drop_oldest(size_t bytes_to_keep) {
    while (spares_.size() > kMaxBlocks || bytes_ > bytes_to_keep) {
      bytes_ -= spares_.back().bytes;
      spares_.pop_back();
    }
  }

  std::mutex mutex_;
  std::vector<Spare> spares_;  // newest first
  size_t bytes_ = 0;
};

}  // namespace

Picture allocate_zeroed_picture(const Format& format) {
  const PictureLayout layout(format, format.planes());
  const std::shared_ptr<Block> owner(BlockCache::instance().take(layout.bytes).release(),
                                     [bytes = layout.bytes](Block* used) {
                                       BlockCache::instance().give_back(std::unique_ptr<Block>(used), bytes);
                                     });
  std::memset(owner->data(), 0, layout.bytes);
  std::array<Plane, 3> planes{};
  for (int plane = 0; plane < format.planes(); ++plane) {
    planes.at(plane) = {owner->data() + layout.offset.at(plane), layout.pitch.at(plane)};
  }
  return {format, planes, owner, owner.get()};
}

void trim_picture_cache() { BlockCache::instance().trim(); }

}  // namespace lockstep::capi
