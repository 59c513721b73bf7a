// The colour difference with Highway. A ladder converts the reference once.
#include "metrics/ciede/ciede.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/ciede/ciede_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/highway.h>

#include "metrics/colour/pixels-inl.h"
#include "simd/real-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {
namespace {

using namespace ciede;
using namespace vector;
#include "metrics/ciede/formulas.kernel"

using Rows = simd::PaddedRows<float>;

HWY_NOINLINE void load_lab_row(const Picture& picture, int y, const Rows& rows) {
  const std::array planes{rows.row(0), rows.row(1), rows.row(2)};
  load_full_size_row(picture.with_odd_chroma(/*held=*/false), y, planes);
  const float scale = sample_unit(picture.format().depth);
  for (int x = 0, width = picture.format().width; x < width; x += kLanes) {
    const Lab lab = to_lab(load(planes[0] + x), load(planes[1] + x), load(planes[2] + x), scale);
    store(lab.l, planes[0] + x);
    store(lab.a, planes[1] + x);
    store(lab.b, planes[2] + x);
  }
}

uint64_t difference_of_rows(const Rows& reference, const Rows& distorted, int width) {
  V64 sum = Zero(du64);
  for (int x = 0; x < width; x += kLanes) {
    const Whole units =
        difference({load(reference.row(0) + x), load(reference.row(1) + x), load(reference.row(2) + x)},
                   {load(distorted.row(0) + x), load(distorted.row(1) + x), load(distorted.row(2) + x)});
    sum = Add(sum, SumsOf2(IfThenElseZero(RebindMask(du32, first_lanes(width - x)), units.v)));
  }
  return ReduceSum(du64, sum);
}

class ColourDifferenceKernel final : public CpuKernel<ColourDifferenceMeasure> {
 public:
  explicit ColourDifferenceKernel(int width) : reference_(3, width), distorted_(3, width) {}

  void run(const Picture& reference, std::span<const Picture> others,
           std::span<ColourDifferenceMeasure::Sums> sums) override {
    const Format& format = reference.format();
    for (int y = 0; y < format.height; ++y) {
      load_lab_row(reference, y, reference_);
      for (size_t i = 0; i < others.size(); ++i) {
        load_lab_row(others[i], y, distorted_);
        sums[i].units += difference_of_rows(reference_, distorted_, format.width);
      }
    }
  }

 private:
  Rows reference_;
  Rows distorted_;
};

}  // namespace

std::unique_ptr<CpuKernel<ColourDifferenceMeasure>> make_colour_difference_kernel(int width) {
  return std::make_unique<ColourDifferenceKernel>(width);
}

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep {

std::unique_ptr<CpuKernel<ColourDifferenceMeasure>> ColourDifferenceMeasure::cpu(
    const Job<ColourDifferenceMeasure>& job, simd::Target target) {
  using Make = std::unique_ptr<CpuKernel<ColourDifferenceMeasure>>(int);
  return LOCKSTEP_FOR_TARGET(Make, make_colour_difference_kernel, target)(job.format.width);
}

}  // namespace lockstep
#endif
