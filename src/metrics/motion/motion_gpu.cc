// Integer motion on a GPU: one dispatch.
#include "core/arithmetic.h"
#include "kernels/motion.h"
#include "metrics/motion/motion.h"

namespace lockstep {
namespace {

namespace kernel = kernels::motion;

class MotionProgram final : public GpuProgram<MotionMeasure> {
 public:
  MotionProgram(const Format& format, gpu::Resources& resources)
      : format_(format),
        kernel_(resources.kernel(kernel::kSet, format.depth > 8 ? "WIDE=1" : "WIDE=0")),
        sum_(resources.results(sizeof(uint64_t))) {}

  void encode(const gpu::PictureView& newer, std::span<const gpu::PictureView> others,
              gpu::Encoder& encoder) const override {
    const gpu::PlaneView& older = others[0][0];
    const gpu::Groups groups{divide_up(format_.width, kernel::kSpansAcross * kernel::kSpanColumns),
                             divide_up(format_.height, kernel::kSpansDown * kernel::kRowsPerThread)};
    encoder.dispatch(0, kernel_, groups,
                     kernel::Params{newer[0].data, older.data, encoder.address(sum_), newer[0].pitch,
                                    older.pitch, format_.width, format_.height, format_.depth});
  }

  void collect(const gpu::Results& results, std::span<MotionMeasure::Sums> sums) const override {
    sums[0].absolute_differences = results.read<uint64_t>(sum_)[0];
  }

 private:
  Format format_;
  const gpu::Kernel& kernel_;
  gpu::Region sum_;
};

}  // namespace

std::unique_ptr<GpuProgram<MotionMeasure>> MotionMeasure::gpu(const Job<MotionMeasure>& job,
                                                              gpu::Resources& resources) {
  return std::make_unique<MotionProgram>(job.format, resources);
}

}  // namespace lockstep
