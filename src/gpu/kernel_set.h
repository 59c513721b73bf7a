// Compiled kernels, as the build embeds them.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace lockstep::gpu {

struct KernelImage {
  // A variant is named by its preprocessor definitions, such as "SCALE=0 WIDE=1".
  std::string_view variant;
  std::string_view backend;
  const std::byte* begin;
  const std::byte* end;
};

// Every variant of one kernel source, for every back end of this build.
struct KernelSet {
  std::string_view name;
  size_t params_bytes;
  std::span<const KernelImage> images;
};

// Every Vulkan device offers at least this many bytes of push constants.
inline constexpr size_t kMaxParamsBytes = 128;

}  // namespace lockstep::gpu
