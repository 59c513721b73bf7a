// The loops are plain enough for the compiler to vectorise, once for each instruction set.
#include <cstring>
#include <vector>

#include "scale/rgb.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scale/rgb_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/highway.h>

#include "simd/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {
namespace {

using scale::RgbCensus;
using scale::RgbSamples;

// kStep is in samples, or 0 if it is known only at run time.
template <int kType, int kStep>
RgbCensus quantise_row(const RgbSamples& from, const std::byte* first, std::span<int> levels,
                       RgbCensus census) {
  constexpr int kBytes = scale::bytes_of_sample(kType);
  const ptrdiff_t step = kStep != 0 ? kStep * kBytes : from.step;
  const scale::Quantiser quantiser = from.quantiser;
  int* HWY_RESTRICT level = levels.data();
  for (ptrdiff_t x = 0; x < std::ssize(levels); ++x) {
    hwy::UnsignedFromSize<kBytes> stored = 0;
    std::memcpy(&stored, first + x * step, kBytes);
    const uint64_t bits = stored;
    const float value =
        scale::value_of_sample(kType, static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32));
    census = scale::with_sample(census, quantiser, kType, value);
    level[x] = scale::level_of_value(quantiser, value);
  }
  return census;
}

using QuantiseRow = RgbCensus (*)(const RgbSamples&, const std::byte*, std::span<int>, RgbCensus);

template <int kType = 0>
QuantiseRow quantiser_of(const RgbSamples& from) {
  if constexpr (kType < scale::kFloat64) {
    if (from.type != kType) return quantiser_of<kType + 1>(from);
  }
  constexpr int kBytes = scale::bytes_of_sample(kType);
  if (from.step == kBytes) return quantise_row<kType, 1>;
  return from.step == 3 * kBytes ? quantise_row<kType, 3> : quantise_row<kType, 0>;
}

template <class Sample>
void store_row(const std::array<std::vector<int>, 3>& levels, const std::optional<scale::RgbMatrix>& matrix,
               int plane, int rgb_depth, int depth, Sample* HWY_RESTRICT row) {
  const ptrdiff_t width = std::ssize(levels[0]);
  if (!matrix) {
    std::copy_n(levels.at(plane).data(), width, row);
    return;
  }
  const scale::Weights weights = matrix->at(plane);
  const int zero = plane == 0 ? 16 : 128;
  const int* red = levels[0].data();
  const int* green = levels[1].data();
  const int* blue = levels[2].data();
  for (ptrdiff_t x = 0; x < width; ++x)
    row[x] =
        static_cast<Sample>(scale::component_of(weights, zero, red[x], green[x], blue[x], rgb_depth, depth));
}

}  // namespace

RgbCensus convert_rgb_rows(const RgbSamples& from, const std::optional<scale::RgbMatrix>& matrix,
                           const Picture& to) {
  const Format& format = to.format();
  const QuantiseRow quantise = quantiser_of(from);
  std::array<std::vector<int>, 3> levels;
  levels.fill(std::vector<int>(format.width));
  RgbCensus census{};
  for (int y = 0; y < format.height; ++y) {
    for (int channel = 0; channel < 3; ++channel)
      census =
          quantise(from, from.channels.at(channel) + ptrdiff_t{y} * from.pitch, levels.at(channel), census);
    for (int plane = 0; plane < 3 && to.plane(plane).data != nullptr; ++plane) {
      if (format.depth > 8) {
        store_row(levels, matrix, plane, from.quantiser.depth, format.depth,
                  to.plane(plane).row<uint16_t>(y));
      } else {
        store_row(levels, matrix, plane, from.quantiser.depth, format.depth, to.plane(plane).row<uint8_t>(y));
      }
    }
  }
  return census;
}

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep {

scale::RgbCensus scale::convert_rgb(const RgbSamples& from, const std::optional<RgbMatrix>& matrix,
                                    const Picture& to, simd::Target target) {
  using Convert = RgbCensus(const RgbSamples&, const std::optional<RgbMatrix>&, const Picture&);
  Convert* const convert = target == simd::Target::kPlain
                               ? HWY_STATIC_DISPATCH(convert_rgb_rows)
                               : LOCKSTEP_FOR_TARGET(Convert, convert_rgb_rows, target);
  return convert(from, matrix, to);
}

}  // namespace lockstep
#endif
