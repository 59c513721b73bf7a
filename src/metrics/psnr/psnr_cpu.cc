// The squared error with Highway.
#include <cstdint>

#include "metrics/psnr/psnr.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/psnr/psnr_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/highway.h>

#include "metrics/psnr/squares-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {
namespace {

template <class Sample>
uint64_t squared_error_of_row(const Sample* reference, const Sample* distorted, int width) {
  psnr::HWY_NAMESPACE::RowSquares<Sample> squares;
  const auto add = [&](V16 wanted, V16 got) HWY_ATTR {
    squares.add(sizeof(Sample) == 1 ? Sub(wanted, got)
                                    : BitCast(d16, AbsDiff(BitCast(du16, wanted), BitCast(du16, got))));
  };
  int x = 0;
  for (; x + 2 * kLanes <= width; x += 2 * kLanes)
    add(load_samples(reference + x), load_samples(distorted + x));
  add(load_samples(reference + x, width - x), load_samples(distorted + x, width - x));
  return squares.total();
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
