// The tables and dispatches of the scaling kernel.
#include <bit>
#include <cstring>

#include "core/arithmetic.h"
#include "gpu/transfer.h"
#include "kernels/scale_plane.h"
#include "scale/scaling.h"

namespace lockstep::scale {
namespace {

namespace kernel = kernels::scale_plane;

// Orders the weights by tap, so that neighbouring threads read neighbouring weights.
std::vector<int32_t> weights_by_tap(const Taps& taps) {
  std::vector<int32_t> weights;
  weights.reserve(taps.weights.size());
  for (int k = 0; k < taps.length; ++k) {
    for (int result = 0; result < taps.results(); ++result) weights.push_back(taps.of(result)[k]);
  }
  return weights;
}

}  // namespace

GpuScaler::GpuScaler(gpu::Device& device, const Change& change, int planes)
    : kernel_(device.load(kernel::kSet, "")) {
  std::vector<int32_t> words;
  const auto append = [&](std::span<const int32_t> table) {
    words.insert(words.end(), table.begin(), table.end());
    return (words.size() - table.size()) * sizeof(int32_t);
  };
  for (int plane = 0; plane < planes; ++plane) {
    const PlaneScaling scaling(change, plane);
    planes_.push_back(
        {scaling,
         {append(scaling.across.places), append(weights_by_tap(scaling.across)), append(scaling.down.places),
          append(weights_by_tap(scaling.down)), append(scaling.bias)}});
  }
  tables_ = gpu::upload(device, std::as_bytes(std::span(words)));
}

void GpuScaler::encode(std::span<const gpu::Component> from, int shift, const Picture& to,
                       std::vector<gpu::Dispatch>& dispatches) const {
  for (int plane = 0; plane < std::ssize(planes_); ++plane) {
    const auto& [scaling, offsets] = planes_[plane];
    const gpu::Component& source = from[scaling.source_plane];
    const Address tables = tables_->address();
    const kernel::Params params{.from = source.first,
                                .to = reinterpret_cast<Address>(to.plane(plane).data),
                                .places_across = tables + offsets[0],
                                .weights_across = tables + offsets[1],
                                .places_down = tables + offsets[2],
                                .weights_down = tables + offsets[3],
                                .bias = tables + offsets[4],
                                .rounding = std::bit_cast<kernel::Rounding>(scaling.rounding),
                                .from_pitch = source.pitch,
                                .step = source.step,
                                .shift = shift,
                                .to_pitch = static_cast<int>(to.plane(plane).pitch),
                                .width = scaling.across.results(),
                                .height = scaling.down.results(),
                                .length_across = scaling.across.length,
                                .length_down = scaling.down.length};
    if (params.width == 0 || params.height == 0) continue;
    const gpu::Groups groups{divide_up(params.width, kernel::kTileWidth),
                             divide_up(params.height, kernel::kTileHeight)};
    std::memcpy(dispatches.emplace_back(gpu::Dispatch{0, &kernel_, groups, {}}).params.data(), &params,
                sizeof params);
  }
}

}  // namespace lockstep::scale
