// Float motion on a GPU: one dispatch, and a second for the halved planes.
#include <optional>

#include "core/arithmetic.h"
#include "kernels/float_motion.h"
#include "kernels/float_motion_halved.h"
#include "metrics/float_motion/float_motion.h"

namespace lockstep {
namespace {

namespace whole = kernels::float_motion;
namespace halved = kernels::float_motion_halved;
using Sums = FloatMotionMeasure::Sums;

class FloatMotionProgram final : public GpuProgram<FloatMotionMeasure> {
 public:
  FloatMotionProgram(const Job<FloatMotionMeasure>& job, gpu::Resources& resources)
      : shared_(job.shared),
        width_(job.format.plane_width(shared_.plane)),
        height_(job.format.plane_height(shared_.plane)),
        smoothed_pitch_(round_up(width_, whole::kSpanColumns)),
        sample_unit_(sample_unit(job.format.depth)),
        kernel_(resources.kernel(whole::kSet, job.format.depth > 8 ? "WIDE=1" : "WIDE=0")),
        sums_(resources.results(sizeof(Sums))) {
    if (!shared_.halved) return;
    const auto taps = [&](int size) {
      const std::vector<float_motion::HalvingTap> values = float_motion::halving_taps(size);
      return resources.constants(std::as_bytes(std::span(values)));
    };
    halving_ = {&resources.kernel(halved::kSet),
                resources.scratch(2 * sizeof(float) * smoothed_pitch_ * height_), taps(width_),
                taps(height_)};
  }

  void encode(const gpu::PictureView& reference, std::span<const gpu::PictureView> others,
              gpu::Encoder& encoder) const override {
    const gpu::PlaneView& newer = reference.at(shared_.plane);
    const gpu::PlaneView& older = others[0].at(shared_.plane);
    const Address sums = encoder.address(sums_);
    const Address smoothed = halving_ ? encoder.address(halving_->smoothed) : 0;
    encoder.dispatch(0, kernel_,
                     {divide_up(width_, whole::kSpansAcross * whole::kSpanColumns),
                      divide_up(height_, whole::kSpansDown * whole::kRowsPerThread)},
                     whole::Params{newer.data, older.data, sums + offsetof(Sums, whole), smoothed,
                                   smoothed_pitch_, newer.pitch, older.pitch, width_, height_, sample_unit_,
                                   shared_.taps[0], shared_.taps[1], shared_.taps[2]});
    if (!halving_) return;
    const int width = divide_up(width_, 2);
    const int height = divide_up(height_, 2);
    encoder.dispatch(
        1, *halving_->kernel, {divide_up(width, halved::kTileWidth), divide_up(height, halved::kTileHeight)},
        halved::Params{smoothed, encoder.address(halving_->across), encoder.address(halving_->down),
                       sums + offsetof(Sums, halved), smoothed_pitch_, width, height});
  }

  void collect(const gpu::Results& results, std::span<Sums> sums) const override {
    sums[0] = results.read<Sums>(sums_)[0];
  }

 private:
  struct Halving {
    const gpu::Kernel* kernel;
    gpu::Region smoothed;
    gpu::Region across;
    gpu::Region down;
  };

  FloatMotionMeasure::Shared shared_;
  int width_;
  int height_;
  int smoothed_pitch_;
  float sample_unit_;
  const gpu::Kernel& kernel_;
  gpu::Region sums_;
  std::optional<Halving> halving_;
};

}  // namespace

std::unique_ptr<GpuProgram<FloatMotionMeasure>> FloatMotionMeasure::gpu(const Job<FloatMotionMeasure>& job,
                                                                        gpu::Resources& resources) {
  return std::make_unique<FloatMotionProgram>(job, resources);
}

}  // namespace lockstep
