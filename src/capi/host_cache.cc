#include "capi/host_cache.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <mutex>
#include <vector>

namespace lockstep::capi {
namespace {

constexpr size_t kMaxBlocks = 32;
constexpr size_t kMaxBytes = size_t{512} << 20;
constexpr size_t kMaxIdleBytes = size_t{64} << 20;

enum class Content { kUsed, kZeros };

class BlockCache {
 public:
  // The cache is never destroyed, since a client may release pictures while the process exits.
  static BlockCache& instance() {
    static auto* const cache = new BlockCache;
    return *cache;
  }

  // Returns the newest matching block, which is the likeliest to be in the processor's cache, or null if
  // there is none.
  std::unique_ptr<Block> take(size_t bytes, Content content) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(
        spares_, [&](const Spare& spare) { return spare.bytes == bytes && spare.content == content; });
    if (found == spares_.end()) return nullptr;
    std::unique_ptr<Block> block = std::move(found->block);
    spares_.erase(found);
    bytes_ -= bytes;
    return block;
  }

  void give_back(std::unique_ptr<Block> block, size_t bytes, Content content) {
    const std::scoped_lock lock(mutex_);
    spares_.insert(spares_.begin(), {std::move(block), bytes, content});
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
    Content content;
  };

  // Room is reserved now, so that giving a block back cannot fail.
  BlockCache() { spares_.reserve(kMaxBlocks + 1); }

  void drop_oldest(size_t bytes_to_keep) {
    while (spares_.size() > kMaxBlocks || bytes_ > bytes_to_keep) {
      bytes_ -= spares_.back().bytes;
      spares_.pop_back();
    }
  }

  std::mutex mutex_;
  // The newest block comes first.
  std::vector<Spare> spares_;
  size_t bytes_ = 0;
};

std::unique_ptr<Block> take_zeroed_block(size_t bytes) {
  BlockCache& cache = BlockCache::instance();
  if (std::unique_ptr<Block> ready = cache.take(bytes, Content::kZeros)) return ready;
  std::unique_ptr<Block> block = cache.take(bytes, Content::kUsed);
  if (!block) block = allocate_host_block(bytes);
  std::memset(block->data(), 0, bytes);
  return block;
}

}  // namespace

Picture allocate_zeroed_picture(const Format& format) {
  const PictureLayout layout(format, format.planes());
  const std::shared_ptr<Block> owner(
      take_zeroed_block(layout.bytes).release(), [bytes = layout.bytes](Block* used) {
        BlockCache::instance().give_back(std::unique_ptr<Block>(used), bytes, Content::kUsed);
      });
  std::array<Plane, 3> planes{};
  for (int plane = 0; plane < format.planes(); ++plane) {
    planes.at(plane) = {owner->data() + layout.offset.at(plane), layout.pitch.at(plane)};
  }
  return {format, planes, owner, owner.get()};
}

void trim_picture_cache() { BlockCache::instance().trim(); }

void BlockCleaner::clean_spares() {
  std::erase_if(in_work_, [](const std::future<void>& work) {
    return work.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  while (in_work_.size() < kMaxBlocksInWork) {
    std::unique_ptr<Block> used = BlockCache::instance().take(bytes_, Content::kUsed);
    if (!used) return;
    // The block is wrapped in a shared_ptr, because a task must be copyable.
    const auto block = std::make_shared<std::unique_ptr<Block>>(std::move(used));
    in_work_.push_back(threads_.run([block, bytes = bytes_](unsigned /*worker*/) {
      std::memset((*block)->data(), 0, bytes);
      BlockCache::instance().give_back(std::move(*block), bytes, Content::kZeros);
    }));
  }
}

}  // namespace lockstep::capi
