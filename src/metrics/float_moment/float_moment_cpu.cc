// The moments' sums with Highway.
#include <cstdint>

#include "metrics/float_moment/float_moment.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/float_moment/float_moment_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/highway.h>

#include "metrics/psnr/squares-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::float_moment::HWY_NAMESPACE {
namespace {

using namespace lockstep::HWY_NAMESPACE;

template <class Sample>
class Kernel final : public PairKernel<Measure> {
  Measure::Sums measure(const Picture& reference, const Picture& distorted) override {
    Measure::Sums sums{};
    for (size_t side = 0; side < sums.samples.size(); ++side) {
      const Plane& luma = (side == 0 ? reference : distorted).plane(0);
      const int width = reference.format().width;
      for (int y = 0; y < reference.format().height; ++y) {
        const auto* row = luma.row<const Sample>(y);
        auto samples = Zero(du32);
        psnr::HWY_NAMESPACE::RowSquares<Sample> squares;
        for (int x = 0; x < width; x += 2 * kLanes) {
          const V16 values =
              HWY_LIKELY(x + 2 * kLanes <= width) ? load_samples(row + x) : load_samples(row + x, width - x);
          samples = Add(samples, SumsOf2(BitCast(du16, values)));
          squares.add(values);
        }
        sums.samples[side] += ReduceSum(du32, samples);
        sums.squares[side] += squares.total();
      }
    }
    return sums;
  }
};

}  // namespace

std::unique_ptr<CpuKernel<Measure>> make_kernel(const Job<Measure>& job) {
  if (job.format.depth > 8) return std::make_unique<Kernel<uint16_t>>();
  return std::make_unique<Kernel<uint8_t>>();
}

}  // namespace lockstep::float_moment::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep::float_moment {

std::unique_ptr<CpuKernel<Measure>> Measure::cpu(const Job<Measure>& job, simd::Target target) {
  using Make = std::unique_ptr<CpuKernel<Measure>>(const Job<Measure>&);
  return LOCKSTEP_FOR_TARGET(Make, make_kernel, target)(job);
}

}  // namespace lockstep::float_moment
#endif
