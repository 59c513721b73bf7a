// The squared error on a GPU: one dispatch per distorted picture.
#include "core/arithmetic.h"
#include "kernels/psnr.h"
#include "metrics/psnr/psnr.h"

namespace lockstep {
namespace {

namespace kernel = kernels::psnr;

class SquaredErrorProgram final : public GpuProgram<SquaredErrorMeasure> {
 public:
  SquaredErrorProgram(const Job<SquaredErrorMeasure>& job, gpu::Resources& resources)
      : plane_(job.shared.plane),
        width_(job.format.plane_width(plane_)),
        height_(job.format.plane_height(plane_)),
        groups_{divide_up(width_ * job.format.sample_bytes(), kernel::kChunksAcross * kernel::kChunkBytes),
                divide_up(height_, kernel::kThreadsDown * kernel::kRowsPerThread)},
        kernel_(resources.kernel(kernel::kSet, job.format.depth > 8 ? "WIDE=1" : "WIDE=0")),
        sums_(resources.results(job.slots() * sizeof(uint64_t))) {}

  void encode(const gpu::PictureView& reference, std::span<const gpu::PictureView> others,
              gpu::Encoder& encoder) const override {
    const gpu::PlaneView& wanted = reference.at(plane_);
    for (size_t i = 0; i < others.size(); ++i) {
      const gpu::PlaneView& got = others[i].at(plane_);
      encoder.dispatch(0, kernel_, groups_,
                       kernel::Params{wanted.data, got.data, encoder.address(sums_) + i * sizeof(uint64_t),
                                      wanted.pitch, got.pitch, width_, height_});
    }
  }

  void collect(const gpu::Results& results, std::span<SquaredErrorMeasure::Sums> sums) const override {
    for (size_t i = 0; i < sums.size(); ++i) sums[i].squared_error = results.read<uint64_t>(sums_)[i];
  }

 private:
  int plane_;
  int width_;
  int height_;
  gpu::Groups groups_;
  const gpu::Kernel& kernel_;
  gpu::Region sums_;
};

}  // namespace

std::unique_ptr<GpuProgram<SquaredErrorMeasure>> SquaredErrorMeasure::gpu(const Job<SquaredErrorMeasure>& job,
                                                                          gpu::Resources& resources) {
  return std::make_unique<SquaredErrorProgram>(job, resources);
}

}  // namespace lockstep
