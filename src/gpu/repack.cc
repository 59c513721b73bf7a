#include "gpu/repack.h"

#include <cstring>

#include "core/arithmetic.h"

namespace lockstep::gpu {

namespace kernel = kernels::repack;

std::array<Component, 3> components_of(const Picture& picture) {
  std::array<Component, 3> components;
  for (int plane = 0; plane < 3; ++plane) {
    components.at(plane) = {reinterpret_cast<Address>(picture.plane(plane).data),
                            static_cast<int>(picture.plane(plane).pitch)};
  }
  return components;
}

std::string_view repack_variant(const Format& format) { return format.depth > 8 ? "WIDE=1" : "WIDE=0"; }

Groups repack_groups(const Format& format, int plane) {
  constexpr int kBytesAcross = kernel::kWordsAcross * sizeof(uint32_t);
  return {divide_up(format.stored_width(plane) * format.sample_bytes(), kBytesAcross),
          divide_up(format.stored_height(plane), kernel::kThreadsDown * kernel::kRowsPerThread)};
}

kernel::Words repack_words(const SampleBits& bits, const Picture& to, int plane) {
  const Format& format = to.format();
  return {.data = reinterpret_cast<Address>(to.plane(plane).data),
          .strays = bits.strays,
          .pitch = static_cast<int>(to.plane(plane).pitch),
          .width = to.width(plane),
          .height = to.height(plane),
          .shift = bits.shift,
          .maximum = (1U << format.depth) - 1,
          .stray_bits = bits.stray_bits};
}

Repacker::Repacker(Device& device, const Format& format)
    : kernel_(device.load(kernel::kSet, repack_variant(format))) {}

Dispatch Repacker::dispatch(const Component& from, const SampleBits& bits, const Picture& to,
                            int plane) const {
  const kernel::Params params{from.first, repack_words(bits, to, plane), from.pitch, from.step};
  Dispatch dispatch{0, &kernel_, repack_groups(to.format(), plane), {}};
  std::memcpy(dispatch.params.data(), &params, sizeof params);
  return dispatch;
}

}  // namespace lockstep::gpu
