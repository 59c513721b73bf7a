// Pictures, and the memory that they live in.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>

#include "lockstep/format.h"

namespace lockstep {

// One allocation, on the host or on a GPU.
class Block {
 public:
  virtual ~Block() = default;
  // Returns a device address unless on_host() is true.
  virtual std::byte* data() const = 0;
  virtual bool on_host() const = 0;
};

using BlockAllocator = std::function<std::unique_ptr<Block>(size_t bytes)>;

std::unique_ptr<Block> allocate_host_block(size_t bytes);

struct Plane {
  // The pointer is null if the picture leaves this plane out.
  std::byte* data = nullptr;
  // Rows start this many bytes apart.
  ptrdiff_t pitch = 0;

  template <class Sample>
  Sample* row(int y) const {
    return reinterpret_cast<Sample*>(data + y * pitch);
  }
};

// A reference-counted handle to the planes of a picture. Fill the planes before handing the picture to a
// Scorer, and do not change them afterwards.
class Picture {
 public:
  Picture() = default;

  // `owner` keeps the planes alive and is released, on any thread, with the last copy of the picture.
  // `block` holds the planes; leave it null for host memory of your own, which needs no padding.
  Picture(const Format& format, const std::array<Plane, 3>& planes, std::shared_ptr<const void> owner,
          const Block* block = nullptr)
      : format_(format), planes_(planes), owner_(std::move(owner)), block_(block) {}

  explicit operator bool() const { return planes_[0].data != nullptr; }
  const Format& format() const { return format_; }
  const Plane& plane(int index) const { return planes_[index]; }
  const Block* block() const { return block_; }
  bool on_host() const { return block_ == nullptr || block_->on_host(); }

  // Returns the same picture, marked as holding chroma planes of the format's stored size, which is rounded
  // up. At an odd size, `ssimulacra2`, `butteraugli` and `cvvdp` read the last chroma column and row of a
  // marked picture. For any other picture they repeat the column and row before.
  Picture with_odd_chroma(bool held = true) const {
    Picture marked = *this;
    marked.odd_chroma_ = held;
    return marked;
  }
  bool has_odd_chroma() const { return odd_chroma_; }

  // These give the size of a plane in samples, including the odd chroma if the picture has it.
  int width(int plane) const {
    return odd_chroma_ ? format_.stored_width(plane) : format_.plane_width(plane);
  }
  int height(int plane) const {
    return odd_chroma_ ? format_.stored_height(plane) : format_.plane_height(plane);
  }

 private:
  Format format_;
  std::array<Plane, 3> planes_{};
  std::shared_ptr<const void> owner_;
  const Block* block_ = nullptr;
  bool odd_chroma_ = false;
};

// Copies the samples of the first `planes` planes between host pictures of one format, as far as both hold
// them.
void copy_planes(const Picture& from, const Picture& to, int planes);

// Where the planes of a pool's picture lie in its block. Rows are padded to 32 samples, as libvmaf's are, and
// chroma has room for its stored size.
struct PictureLayout {
  PictureLayout(const Format& format, int planes);

  std::array<size_t, 3> offset{};
  std::array<ptrdiff_t, 3> pitch{};
  size_t bytes = 0;
};

// Recycles the memory of pictures of one format. It grows when every picture is in use, and never blocks.
// Thread-safe; pictures may outlive it.
class PicturePool {
 public:
  // `planes` is 1 for luma alone, or format.planes().
  PicturePool(const Format& format, int planes, BlockAllocator allocate = allocate_host_block);

  // Returns an unused picture. Its samples are not cleared.
  Picture take() const;

  const Format& format() const { return format_; }
  int planes() const { return planes_; }
  const PictureLayout& layout() const { return layout_; }

 private:
  struct FreeList;
  Format format_;
  int planes_;
  PictureLayout layout_;
  BlockAllocator allocate_;
  std::shared_ptr<FreeList> free_list_;
};

}  // namespace lockstep
