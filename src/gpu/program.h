// What a metric uses to describe its work on a GPU, without naming an API.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "gpu/device.h"

namespace lockstep::gpu {

// A piece of memory that a program has reserved. It is aligned to at least 16 bytes.
struct Region {
  enum Kind { kScratch, kZeroed, kResults, kConstants, kArguments, kKinds };
  Kind kind = kScratch;
  size_t offset = 0;
  size_t bytes = 0;
};

// Collects what the programs of a plan need. Each frame in flight gets its own copy of all but the constants.
class Resources {
 public:
  explicit Resources(Device& device) : device_(device) {}

  const Kernel& kernel(const KernelSet& set, std::string_view variant = "") {
    return device_.load(set, variant);
  }

  bool has_matrix_units() const { return device_.has_matrix_units(); }

  // Returns the variant to load of a kernel that calls fused_exactly.
  std::string_view fma_variant() const { return device_.fuses() ? "SOFT_FMA=0" : "SOFT_FMA=1"; }

  // Scratch memory has undefined contents when a frame starts.
  Region scratch(size_t bytes) { return reserve(Region::kScratch, bytes); }
  // This memory holds zeros when a frame starts.
  Region zeroed(size_t bytes) { return reserve(Region::kZeroed, bytes); }
  // Result memory holds zeros when a frame starts, and is copied to the host when the frame ends. Keep it
  // small.
  Region results(size_t bytes) { return reserve(Region::kResults, bytes); }
  // Argument memory is for data that differs from frame to frame and is too long for Params.
  // Encoder::arguments fills it.
  Region arguments(size_t bytes) { return reserve(Region::kArguments, bytes); }
  // Constants are uploaded once, and shared by all frames.
  Region constants(std::span<const std::byte> values);

  size_t bytes(Region::Kind kind) const { return bytes_.at(kind); }
  std::span<const std::byte> constant_values() const { return constants_; }

 private:
  Region reserve(Region::Kind kind, size_t bytes);

  Device& device_;
  std::array<size_t, Region::kKinds> bytes_{};
  std::vector<std::byte> constants_;
};

// `data` and `pitch` are multiples of 16 bytes. A kernel may read each row up to its pitch, where the padding
// holds anything, and nothing before the first row or after the last.
struct PlaneView {
  Address data = 0;
  int pitch = 0;
  // This repeats Picture::has_odd_chroma().
  bool odd_chroma = false;
};

using PictureView = std::array<PlaneView, 3>;

// Lists the dispatches of one frame. It runs for every frame, so callers should not allocate.
class Encoder {
 public:
  Encoder(std::vector<Dispatch>& dispatches, const std::array<Address, Region::kKinds>& bases,
          std::byte* arguments = nullptr)
      : dispatches_(dispatches), bases_(bases), arguments_(arguments) {}

  Address address(const Region& region) const { return bases_.at(region.kind) + region.offset; }

  // Returns the host memory that will be uploaded into a region of arguments.
  template <class T>
  std::span<T> arguments(const Region& region) const {
    return {reinterpret_cast<T*>(arguments_ + region.offset), region.bytes / sizeof(T)};
  }

  // A dispatch sees what every dispatch of a lower stage wrote. Stages count from 0 and are shared by all
  // metrics.
  template <class Params>
  void dispatch(int stage, const Kernel& kernel, Groups groups, const Params& params) {
    static_assert(std::is_trivially_copyable_v<Params> && sizeof(Params) <= kMaxParamsBytes);
    Dispatch& added = dispatches_.emplace_back(Dispatch{stage, &kernel, groups, {}});
    std::memcpy(added.params.data(), &params, sizeof params);
  }

 private:
  std::vector<Dispatch>& dispatches_;
  std::array<Address, Region::kKinds> bases_;
  std::byte* arguments_;
};

// The host's copy of one frame's result regions.
class Results {
 public:
  explicit Results(const std::byte* base) : base_(base) {}

  template <class T>
  std::span<const T> read(const Region& region) const {
    return {reinterpret_cast<const T*>(base_ + region.offset), region.bytes / sizeof(T)};
  }

 private:
  const std::byte* base_;
};

}  // namespace lockstep::gpu
