// SSIMULACRA 2 on a GPU. Each dispatch covers all levels: the colours, the recursive form's rows, and the
// strips.
#include <bit>

#include "core/arithmetic.h"
#include "kernels/ssimulacra2_across.h"
#include "kernels/ssimulacra2_colours.h"
#include "kernels/ssimulacra2_direct.h"
#include "kernels/ssimulacra2_down.h"
#include "metrics/colour/pixels.h"
#include "metrics/ssimulacra2/ssimulacra2.h"

namespace lockstep {
namespace {

using namespace ssimulacra2;
namespace colours = kernels::ssimulacra2_colours;
namespace across = kernels::ssimulacra2_across;
namespace down = kernels::ssimulacra2_down;

down::Levels lay_out(const Format& format, bool direct) {
  const int count = count_levels(format);
  if (direct) return {format.width, format.height, count, kChannels, kChannels};
  const int all = down::product_plane(0) + 1;
  const int first = has_structure(weight_row(0, 2, count)) ? all : down::product_plane(1) + 1;
  return {format.width, format.height, count, first, all};
}

class ErrorMapProgram final : public GpuProgram<ErrorMapMeasure> {
 public:
  ErrorMapProgram(const Job<ErrorMapMeasure>& job, gpu::Resources& resources)
      : format_(job.format),
        matrix_(std::bit_cast<colours::Matrix>(job.shared.coding.matrix(format_.depth))),
        levels_(lay_out(format_, job.shared.direct)),
        colours_(resources.kernel(colours::kSet, resources.fma_variant())),
        across_(job.shared.direct ? nullptr : &resources.kernel(across::kSet, resources.fma_variant())),
        strips_(job.shared.direct ? resources.kernel(kernels::ssimulacra2_direct::kSet)
                                  : resources.kernel(down::kSet, resources.fma_variant())),
        curve_(resources.constants(std::as_bytes(std::span(job.shared.coding.curve())))) {
    for (int i = 0; i <= job.others; ++i)
      planes_.push_back(resources.scratch(4 * sizeof(float) * down::level_start(levels_, levels_.count)));
    for (int i = 0; i < job.others; ++i)
      sums_.push_back(resources.results(sizeof(float) * kChannels * kPowers * strips_before(levels_.count)));
  }

  void encode(const gpu::PictureView& reference, std::span<const gpu::PictureView> others,
              gpu::Encoder& encoder) const override {
    for (size_t i = 0; i <= others.size(); ++i) {
      const Address planes = encoder.address(planes_[i]);
      const Address of_reference = i > 0 ? encoder.address(planes_[0]) : 0;
      encoder.dispatch(
          0, colours_,
          {divide_up(format_.width, colours::kTileSide), divide_up(format_.height, colours::kTileSide)},
          colours::Params{
              colour::describe<colours::ColourPicture>(i == 0 ? reference : others[i - 1], format_),
              encoder.address(curve_), planes, matrix_, std::bit_cast<colours::Levels>(levels_)});
      if (across_ != nullptr) {
        encoder.dispatch(1, *across_,
                         {across::groups_before(levels_.count, format_.height, across::kRowsPerGroup),
                          kChannels * across::kBlursPerChannel},
                         across::Params{planes, of_reference, std::bit_cast<across::Levels>(levels_)});
      }
      if (i == 0) continue;
      encoder.dispatch(across_ != nullptr ? 2 : 1, strips_, {strips_before(levels_.count), kChannels},
                       down::Params{of_reference, planes, encoder.address(sums_[i - 1]), levels_});
    }
  }

  void collect(const gpu::Results& results, std::span<ErrorMapMeasure::Sums> sums) const override {
    for (size_t i = 0; i < sums.size(); ++i) {
      const std::span<const float> strips = results.read<float>(sums_[i]);
      for (int level = 0; level < levels_.count; ++level) {
        for (int channel = 0; channel < kChannels; ++channel) {
          auto& means = sums[i].means[weight_row(level, channel, levels_.count)];
          for (int strip = strips_before(level), end = strips_before(level + 1); strip < end; ++strip) {
            for (int power = 0; power < kPowers; ++power)
              means[power] += strips[(strip * kChannels + channel) * kPowers + power];
          }
          for (double& mean : means) mean /= samples_at(format_, level);
        }
      }
    }
  }

 private:
  int strips_before(int level) const { return down::groups_before(level, format_.width, kStripWidth); }

  Format format_;
  colours::Matrix matrix_;
  down::Levels levels_;
  const gpu::Kernel& colours_;
  // This kernel is null for the direct form of the blur.
  const gpu::Kernel* across_;
  const gpu::Kernel& strips_;
  gpu::Region curve_;
  // Each picture has its own planes, the reference first.
  std::vector<gpu::Region> planes_;
  std::vector<gpu::Region> sums_;
};

}  // namespace

std::unique_ptr<GpuProgram<ErrorMapMeasure>> ErrorMapMeasure::gpu(const Job<ErrorMapMeasure>& job,
                                                                  gpu::Resources& resources) {
  return std::make_unique<ErrorMapProgram>(job, resources);
}

}  // namespace lockstep
