#include "lockstep/picture.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <new>
#include <vector>

#include "core/arithmetic.h"

namespace lockstep {
namespace {

constexpr size_t kPlaneAlignment = 256;
constexpr int kRowAlignmentInSamples = 32;

class HostBlock final : public Block {
 public:
  explicit HostBlock(size_t bytes) : data_(new (kAlignment) std::byte[bytes]) {}
  ~HostBlock() override { ::operator delete[](data_, kAlignment); }
  HostBlock(const HostBlock&) = delete;
  HostBlock& operator=(const HostBlock&) = delete;

  std::byte* data() const override { return data_; }
  bool on_host() const override { return true; }

 private:
  static constexpr std::align_val_t kAlignment{kPlaneAlignment};
  std::byte* data_;
};

}  // namespace

std::unique_ptr<Block> allocate_host_block(size_t bytes) { return std::make_unique<HostBlock>(bytes); }

void copy_planes(const Picture& from, const Picture& to, int planes) {
  for (int plane = 0; plane < planes; ++plane) {
    const size_t bytes =
        static_cast<size_t>(std::min(from.width(plane), to.width(plane))) * from.format().sample_bytes();
    for (int y = 0; y < std::min(from.height(plane), to.height(plane)); ++y) {
      std::memcpy(to.plane(plane).row<std::byte>(y), from.plane(plane).row<std::byte>(y), bytes);
    }
  }
}

PictureLayout::PictureLayout(const Format& format, int planes) {
  format.check();
  for (int plane = 0; plane < planes; ++plane) {
    offset.at(plane) = round_up(bytes, kPlaneAlignment);
    pitch.at(plane) =
        ptrdiff_t{round_up(format.stored_width(plane), kRowAlignmentInSamples)} * format.sample_bytes();
    bytes = offset.at(plane) + pitch.at(plane) * format.stored_height(plane);
  }
}

struct PicturePool::FreeList {
  std::mutex mutex;
  std::vector<std::unique_ptr<Block>> blocks;
  size_t made = 0;
};

PicturePool::PicturePool(const Format& format, int planes, BlockAllocator allocate)
    : format_(format),
      planes_(planes),
      layout_(format, planes),
      allocate_(std::move(allocate)),
      free_list_(std::make_shared<FreeList>()) {}

Picture PicturePool::take() const {
  std::unique_ptr<Block> block;
  {
    const std::scoped_lock lock(free_list_->mutex);
    if (free_list_->blocks.empty()) {
      // Room is reserved now, so that returning the block later cannot fail.
      free_list_->blocks.reserve(++free_list_->made);
    } else {
      block = std::move(free_list_->blocks.back());
      free_list_->blocks.pop_back();
    }
  }
  if (!block) block = allocate_(layout_.bytes);

  const std::shared_ptr<Block> owner(block.release(), [free_list = std::weak_ptr(free_list_)](Block* used) {
    std::unique_ptr<Block> returned(used);
    if (const auto alive = free_list.lock()) {
      const std::scoped_lock lock(alive->mutex);
      alive->blocks.push_back(std::move(returned));
    }
  });
  std::array<Plane, 3> planes{};
  for (int plane = 0; plane < planes_; ++plane) {
    planes.at(plane) = {owner->data() + layout_.offset.at(plane), layout_.pitch.at(plane)};
  }
  return {format_, planes, owner, owner.get()};
}

}  // namespace lockstep
