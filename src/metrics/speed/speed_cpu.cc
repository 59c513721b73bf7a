// SpEED with Highway. Only the rows that reach a shrunk sample are read: 9 in 16 with the usual filter.
#include <array>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

#include "metrics/speed/model.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/speed/speed_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/highway.h>

#include "metrics/speed/blocks-inl.h"
#include "metrics/speed/shrink-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::speed::HWY_NAMESPACE {
namespace {

template <class M>
class Kernel final : public CpuKernel<M> {
 public:
  explicit Kernel(const Job<M>& job)
      : job_(job),
        geometry_(job.shared),
        shrinker_(job.format, job.shared, geometry_),
        fitter_(geometry_, job.shared.noise_variance),
        blocks_((1 + job.others) * job.shared.planes() * geometry_.blocks()) {}

  void run(const Picture& reference, std::span<const Picture> others,
           std::span<Comparison::Sums> sums) override {
    if (job_.format.depth > 8) {
      fit_videos<uint16_t>(reference, others);
    } else {
      fit_videos<uint8_t>(reference, others);
    }
    compare_videos(job_, blocks_, sums);
  }

 private:
  template <class Sample>
  void fit_videos(const Picture& reference, std::span<const Picture> others) {
    BlockFit* next = blocks_.data();
    const auto fit = [&](const auto& source) {
      fitter_.fit(shrinker_.shrink(source), next);
      next += geometry_.blocks();
    };
    const float unit = sample_unit(job_.format.depth);
    for (int video = 0; video <= job_.others; ++video) {
      if constexpr (std::is_same_v<M, TemporalMeasure>) {
        const auto [earlier, later] = change_of(video, job_.shared, reference, others);
        fit(Change<Sample>{earlier->plane(0), later->plane(0), unit});
      } else {
        const Picture& picture = video == 0 ? reference : others[video - 1];
        for (const int plane : {1, 2}) fit(Centred<Sample>{picture.plane(plane), unit});
      }
    }
  }

  Job<M> job_;
  Geometry geometry_;
  Shrinker shrinker_;
  Fitter fitter_;
  std::vector<BlockFit> blocks_;
};

}  // namespace

template <class M>
std::unique_ptr<CpuKernel<M>> make_kernel(const Job<M>& job) {
  return std::make_unique<Kernel<M>>(job);
}

}  // namespace lockstep::speed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep::speed {
namespace {

template <class M>
std::unique_ptr<CpuKernel<M>> kernel_for(const Job<M>& job, simd::Target target) {
  using Make = std::unique_ptr<CpuKernel<M>>(const Job<M>&);
  return LOCKSTEP_FOR_TARGET(Make, make_kernel<M>, target)(job);
}

}  // namespace

std::unique_ptr<CpuKernel<ChromaMeasure>> ChromaMeasure::cpu(const Job<ChromaMeasure>& job,
                                                             simd::Target target) {
  return kernel_for(job, target);
}

std::unique_ptr<CpuKernel<TemporalMeasure>> TemporalMeasure::cpu(const Job<TemporalMeasure>& job,
                                                                 simd::Target target) {
  return kernel_for(job, target);
}

}  // namespace lockstep::speed
#endif
