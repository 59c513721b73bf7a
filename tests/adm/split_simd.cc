#include "adm/split_probe.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "adm/split_simd.cc"
#include <hwy/foreach_target.h>
// split-inl.h must be included after foreach_target.h.
#include "metrics/adm/split-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::adm::HWY_NAMESPACE {

template <class T>
Probed split_as(std::span<const Position> positions, double gain_limit) {
  const int count = static_cast<int>(positions.size());
  const Rows<T> reference(3, count);
  const Rows<T> distorted(3, count);
  for (int x = 0; x < count; ++x) {
    for (int band = 0; band < 3; ++band) {
      reference[band][x] = static_cast<T>(positions[x].reference[band]);
      distorted[band][x] = static_cast<T>(positions[x].distorted[band]);
    }
  }
  std::vector<Split<T>> splits(divide_up(count, kCount<T>));
  Probed probed{.settled = split_row<T>(reference.bands(), distorted.bands(), true, splits)};

  std::vector<Split<T>> limited = splits;
  if (!is_whole(gain_limit)) apply_fractional_gain<T>(splits, gain_limit, limited.data());
  const WholeGain<T> limit_gain(static_cast<int>(gain_limit));
  for (Split<T>& split : limited) {
    for (int band = 0; band < 3; ++band) {
      split.restored[band].store(
          limit_gain(split.restored[band].load(), split.distorted[band].load(), split.aligned.load()));
    }
  }
  for (int x = 0; x < count; ++x) {
    const int lane = x % kCount<T>;
    const auto& restored = limited[x / kCount<T>].restored;
    probed.positions.push_back({{restored[0].lanes[lane], restored[1].lanes[lane], restored[2].lanes[lane]},
                                splits[x / kCount<T>].aligned.lanes[lane] != 0 ? 1 : 0});
  }
  return probed;
}

Probed probe(std::span<const Position> positions, bool narrow, double gain_limit) {
  return narrow ? split_as<int16_t>(positions, gain_limit) : split_as<int32_t>(positions, gain_limit);
}

}  // namespace lockstep::adm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep::adm {

Probed split_on_simd(simd::Target target, std::span<const Position> positions, bool narrow,
                     double gain_limit) {
  using Probe = Probed(std::span<const Position>, bool, double);
  return LOCKSTEP_FOR_TARGET(Probe, probe, target)(positions, narrow, gain_limit);
}

}  // namespace lockstep::adm
#endif
