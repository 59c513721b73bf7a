#include "gpu/program.h"

#include <algorithm>

#include "core/arithmetic.h"

namespace lockstep::gpu {

Region Resources::reserve(Region::Kind kind, size_t bytes) {
  constexpr size_t kAlignment = 256;
  const Region region{kind, bytes_.at(kind), bytes};
  bytes_.at(kind) += round_up(bytes, kAlignment);
  return region;
}

Region Resources::constants(std::span<const std::byte> values) {
  const Region region = reserve(Region::kConstants, values.size());
  constants_.resize(bytes(Region::kConstants));
  std::ranges::copy(values, constants_.data() + region.offset);
  return region;
}

}  // namespace lockstep::gpu
