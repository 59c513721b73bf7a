// CAMBI with Highway. Rows stream from the picture through all five scales, so no plane is kept.
#include <vector>

#include "metrics/cambi/cambi.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/cambi/cambi_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/highway.h>

#include "metrics/cambi/cpu/mask-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::cambi::HWY_NAMESPACE {
namespace {

class Analyser {
 public:
  Analyser(const Analysis& analysis, const Format& format)
      : reciprocals_(analysis.reciprocals()),
        mask_(analysis, format),
        first_(analysis, 0, reciprocals_.data()) {}

  // Returns false if a sample is too large for the bit depth.
  bool run(const Picture& picture, float* maps = nullptr) {
    first_.start(maps);
    return mask_.run(picture.plane(0), first_);
  }

  const Scale& first_scale() const { return first_; }

 private:
  std::vector<float> reciprocals_;
  FlatnessMask mask_;
  Scale first_;
};

class SumsKernel final : public CpuKernel<Measure> {
 public:
  explicit SumsKernel(const Job<Measure>& job) : job_(job), analyser_(job.shared, job.format) {}

  void run(const Picture& reference, std::span<const Picture> others,
           std::span<Measure::Sums> sums) override {
    const Analysis& analysis = job_.shared;
    bool valid = analysis.of_reference && analyser_.run(reference);
    for (size_t other = 0; other < others.size(); ++other) {
      if (!analysis.of_reference) valid = analyser_.run(others[other]);
      for (size_t variant = 0; variant < job_.variants.size(); ++variant) {
        Measure::Sums& out = sums[job_.slot(other, variant)];
        out.beyond_depth = valid ? 0 : 1;
        const Scale* scale = &analyser_.first_scale();
        for (int i = 0; i < kScales; ++i, scale = scale->next()) {
          out.worst[i] =
              scale->values().sum_of_largest(pooled_count(job_.variants[variant].share, analysis.scale(i)));
        }
      }
    }
  }

 private:
  Job<Measure> job_;
  Analyser analyser_;
};

class MapsKernel final : public CpuKernel<Maps> {
 public:
  explicit MapsKernel(const Job<Maps>& job)
      : length_(Maps::length(job.shared)), analyser_(job.shared, job.format) {}

  void run(const Picture& /*reference*/, std::span<const Picture> others, std::span<float> maps) override {
    for (size_t other = 0; other < others.size(); ++other)
      analyser_.run(others[other], &maps[other * length_]);
  }

 private:
  size_t length_;
  Analyser analyser_;
};

}  // namespace

std::unique_ptr<CpuKernel<Measure>> make_sums_kernel(const Job<Measure>& job) {
  return std::make_unique<SumsKernel>(job);
}

std::unique_ptr<CpuKernel<Maps>> make_maps_kernel(const Job<Maps>& job) {
  return std::make_unique<MapsKernel>(job);
}

}  // namespace lockstep::cambi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep::cambi {

std::unique_ptr<CpuKernel<Measure>> Measure::cpu(const Job<Measure>& job, simd::Target target) {
  using Make = std::unique_ptr<CpuKernel<Measure>>(const Job<Measure>&);
  return LOCKSTEP_FOR_TARGET(Make, make_sums_kernel, target)(job);
}

std::unique_ptr<CpuKernel<Maps>> Maps::cpu(const Job<Maps>& job, simd::Target target) {
  using Make = std::unique_ptr<CpuKernel<Maps>>(const Job<Maps>&);
  return LOCKSTEP_FOR_TARGET(Make, make_maps_kernel, target)(job);
}

}  // namespace lockstep::cambi
#endif
