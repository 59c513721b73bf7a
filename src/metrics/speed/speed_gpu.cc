// SpEED on a GPU: one dispatch for each video shrinks its planes, and three more take all planes at once.
// Twelve bytes a block come back.
#include <memory>
#include <span>
#include <type_traits>

#include "kernels/speed_blocks.h"
#include "kernels/speed_residual.h"
#include "kernels/speed_shrink.h"
#include "kernels/speed_windows.h"
#include "metrics/speed/model.h"

namespace lockstep::speed {
namespace {

namespace shrink = kernels::speed_shrink;
namespace residual = kernels::speed_residual;
namespace windows = kernels::speed_windows;
namespace blocks = kernels::speed_blocks;

template <class M>
class Program final : public GpuProgram<M> {
 public:
  Program(const Job<M>& job, gpu::Resources& resources)
      : job_(job),
        geometry_(job.shared),
        planes_((1 + job.others) * job.shared.planes()),
        shrink_kernel_(resources.kernel(shrink::kSet)),
        residual_kernel_(resources.kernel(residual::kSet)),
        windows_kernel_(resources.kernel(windows::kSet)),
        blocks_kernel_(resources.kernel(blocks::kSet)),
        wide_taps_(resources.constants(std::as_bytes(std::span(geometry_.wide_taps)))),
        narrow_taps_(resources.constants(std::as_bytes(std::span(geometry_.narrow_taps)))),
        shrunk_(resources.scratch(sizeof(float) * planes_ * shrunk_samples())),
        residual_(resources.scratch(sizeof(float) * planes_ * geometry_.blocks() * kPatch)),
        sums_(resources.scratch(sizeof(WindowSums) * planes_)),
        scalings_(resources.scratch(sizeof(int) * planes_)),
        blocks_(resources.results(sizeof(BlockFit) * planes_ * geometry_.blocks())),
        shrinking_{.width = job.shared.width,
                   .height = job.shared.height,
                   .shrunk_width = geometry_.shrunk_width,
                   .shrunk_height = geometry_.shrunk_height,
                   .tap_count = static_cast<int>(geometry_.wide_taps.size()),
                   .subtracts = kTemporal ? 1 : 0,
                   .wide = job.format.depth > 8 ? 1 : 0,
                   .sample_unit = sample_unit(job.format.depth)} {
    const Comparison::Shared& shared = job.shared;
    if (!shared.prescales(job.format)) return;
    const ResamplingAxis across(shared.resampler, job.format.plane_width(shared.plane), shared.width);
    across_ = across.upload(resources);
    down_ = ResamplingAxis(shared.resampler, job.format.plane_height(shared.plane), shared.height)
                .upload(resources);
    shrinking_.resampling_taps = across.taps;
    shrinking_.normalised = across.normalised ? 1 : 0;
  }

  void encode(const gpu::PictureView& reference, std::span<const gpu::PictureView> others,
              gpu::Encoder& encoder) const override {
    for (int video = 0; video <= job_.others; ++video) {
      if constexpr (kTemporal) {
        const auto [earlier, later] = change_of(video, job_.shared, reference, others);
        encode_shrinking(video, (*earlier)[0], (*later)[0], encoder);
      } else {
        const gpu::PictureView& picture = video == 0 ? reference : others[video - 1];
        encode_shrinking(video, picture[1], picture[2], encoder);
      }
    }
    const int width = geometry_.width;
    const int height = geometry_.height;
    encoder.dispatch(
        1, residual_kernel_, {divide_up(width * height, residual::kThreads), planes_},
        residual::Params{encoder.address(shrunk_), encoder.address(residual_), encoder.address(narrow_taps_),
                         static_cast<int>(geometry_.narrow_taps.size()), geometry_.shrunk_width,
                         geometry_.shrunk_height, width, height});
    encoder.dispatch(2, windows_kernel_, {kSteps + 1, planes_},
                     windows::Params{encoder.address(residual_), encoder.address(sums_),
                                     encoder.address(scalings_), width, height, geometry_.bits()});
    encoder.dispatch(3, blocks_kernel_, {divide_up(geometry_.blocks(), blocks::kThreads), planes_},
                     blocks::Params{encoder.address(residual_), encoder.address(sums_),
                                    encoder.address(scalings_), encoder.address(blocks_), width, height,
                                    geometry_.patches(), job_.shared.noise_variance});
  }

  void collect(const gpu::Results& results, std::span<Comparison::Sums> sums) const override {
    compare_videos(job_, results.read<BlockFit>(blocks_), sums);
  }

 private:
  static constexpr bool kTemporal = std::is_same_v<M, TemporalMeasure>;

  int shrunk_samples() const { return geometry_.shrunk_width * geometry_.shrunk_height; }

  void encode_shrinking(int video, const gpu::PlaneView& first, const gpu::PlaneView& second,
                        gpu::Encoder& encoder) const {
    const int planes = job_.shared.planes();
    shrink::Params params = shrinking_;
    params.planes[0] = first.data;
    params.planes[1] = second.data;
    params.pitches[0] = first.pitch;
    params.pitches[1] = second.pitch;
    params.shrunk = encoder.address(shrunk_) + sizeof(float) * video * planes * shrunk_samples();
    params.taps = encoder.address(wide_taps_);
    params.across = encoder.address(across_);
    params.down = encoder.address(down_);
    encoder.dispatch(0, shrink_kernel_,
                     {divide_up(shrunk_samples(), shrink::kThreads / params.tap_count), planes}, params);
  }

  Job<M> job_;
  Geometry geometry_;
  // Counts the planes of all videos together.
  int planes_;
  const gpu::Kernel& shrink_kernel_;
  const gpu::Kernel& residual_kernel_;
  const gpu::Kernel& windows_kernel_;
  const gpu::Kernel& blocks_kernel_;
  gpu::Region wide_taps_;
  gpu::Region narrow_taps_;
  gpu::Region shrunk_;
  gpu::Region residual_;
  gpu::Region sums_;
  gpu::Region scalings_;
  gpu::Region blocks_;
  gpu::Region across_;
  gpu::Region down_;
  // Addresses are filled in for each dispatch.
  shrink::Params shrinking_;
};

}  // namespace

std::unique_ptr<GpuProgram<ChromaMeasure>> ChromaMeasure::gpu(const Job<ChromaMeasure>& job,
                                                              gpu::Resources& resources) {
  return std::make_unique<Program<ChromaMeasure>>(job, resources);
}

std::unique_ptr<GpuProgram<TemporalMeasure>> TemporalMeasure::gpu(const Job<TemporalMeasure>& job,
                                                                  gpu::Resources& resources) {
  return std::make_unique<Program<TemporalMeasure>>(job, resources);
}

}  // namespace lockstep::speed
