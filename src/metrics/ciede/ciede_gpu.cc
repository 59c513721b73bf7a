// The colour difference on a GPU: one dispatch per distorted picture.
#include "core/arithmetic.h"
#include "kernels/ciede.h"
#include "metrics/ciede/ciede.h"
#include "metrics/colour/pixels.h"

namespace lockstep {
namespace {

namespace kernel = kernels::ciede;

class ColourDifferenceProgram final : public GpuProgram<ColourDifferenceMeasure> {
 public:
  ColourDifferenceProgram(const Job<ColourDifferenceMeasure>& job, gpu::Resources& resources)
      : format_(job.format),
        kernel_(resources.kernel(kernel::kSet)),
        sums_(resources.results(job.slots() * sizeof(uint64_t))) {}

  void encode(const gpu::PictureView& reference, std::span<const gpu::PictureView> others,
              gpu::Encoder& encoder) const override {
    const gpu::Groups groups{divide_up(format_.width, kernel::kThreadsAcross),
                             divide_up(format_.height, kernel::kThreadsDown * kernel::kRowsPerThread)};
    for (size_t i = 0; i < others.size(); ++i) {
      encoder.dispatch(0, kernel_, groups,
                       kernel::Params{colour::describe<kernel::ColourPicture>(reference, format_),
                                      colour::describe<kernel::ColourPicture>(others[i], format_),
                                      encoder.address(sums_) + i * sizeof(uint64_t), format_.width,
                                      format_.height, sample_unit(format_.depth)});
    }
  }

  void collect(const gpu::Results& results, std::span<ColourDifferenceMeasure::Sums> sums) const override {
    for (size_t i = 0; i < sums.size(); ++i) sums[i].units = results.read<uint64_t>(sums_)[i];
  }

 private:
  Format format_;
  const gpu::Kernel& kernel_;
  gpu::Region sums_;
};

}  // namespace

std::unique_ptr<GpuProgram<ColourDifferenceMeasure>> ColourDifferenceMeasure::gpu(
    const Job<ColourDifferenceMeasure>& job, gpu::Resources& resources) {
  return std::make_unique<ColourDifferenceProgram>(job, resources);
}

}  // namespace lockstep
