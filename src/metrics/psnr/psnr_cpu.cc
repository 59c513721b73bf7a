// The squared error with Highway.
#include <cstdint>

#include "metrics/psnr/psnr.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/psnr/psnr_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/highway.h>

#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {
namespace {

// The squares' low and high words are summed apart. A row has at most 2^15 of them, so 32 bits hold each sum.
template <class Sample>
uint64_t squared_error_of_row(const Sample* reference, const Sample* distorted, int width) {
  auto low = Zero(du32);
  auto high = Zero(du32);
  const auto add = [&](V16 wanted, V16 got) HWY_ATTR {
    if constexpr (sizeof(Sample) == 1) {
      low = BitCast(du32, mul_add_pairs(Sub(wanted, got), Sub(wanted, got), BitCast(d32, low)));
    } else {
      const auto error = AbsDiff(BitCast(du16, wanted), BitCast(du16, got));
      low = Add(low, SumsOf2(Mul(error, error)));
      high = Add(high, SumsOf2(MulHigh(error, error)));
    }
  };
  int x = 0;
  for (; x + 2 * kLanes <= width; x += 2 * kLanes)
    add(load_samples(reference + x), load_samples(distorted + x));
  add(load_samples(reference + x, width - x), load_samples(distorted + x, width - x));
  return ReduceSum(du32, low) + (uint64_t{ReduceSum(du32, high)} << 16);
}

template <class Sample>
class SquaredErrorKernel final : public CpuKernel<SquaredErrorMeasure> {
 public:
  explicit SquaredErrorKernel(int plane) : plane_(plane) {}

  void run(const Picture& reference, std::span<const Picture> others,
           std::span<SquaredErrorMeasure::Sums> sums) override {
    const Format& format = reference.format();
    for (int y = 0; y < format.plane_height(plane_); ++y) {
      for (size_t i = 0; i < others.size(); ++i) {
        sums[i].squared_error += squared_error_of_row(reference.plane(plane_).template row<const Sample>(y),
                                                      others[i].plane(plane_).template row<const Sample>(y),
                                                      format.plane_width(plane_));
      }
    }
  }

 private:
  int plane_;
};

}  // namespace

std::unique_ptr<CpuKernel<SquaredErrorMeasure>> make_squared_error_kernel(
    const Job<SquaredErrorMeasure>& job) {
  if (job.format.depth > 8) return std::make_unique<SquaredErrorKernel<uint16_t>>(job.shared.plane);
  return std::make_unique<SquaredErrorKernel<uint8_t>>(job.shared.plane);
}

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep {

std::unique_ptr<CpuKernel<SquaredErrorMeasure>> SquaredErrorMeasure::cpu(const Job<SquaredErrorMeasure>& job,
                                                                         simd::Target target) {
  using Make = std::unique_ptr<CpuKernel<SquaredErrorMeasure>>(const Job<SquaredErrorMeasure>&);
  return LOCKSTEP_FOR_TARGET(Make, make_squared_error_kernel, target)(job);
}

}  // namespace lockstep
#endif
