// SSIMULACRA 2 on a GPU. Each level takes three stages, and starts one stage after the level before it.
#include <bit>
#include <numeric>

#include "core/arithmetic.h"
#include "kernels/ssimulacra2_across.h"
#include "kernels/ssimulacra2_colours.h"
#include "kernels/ssimulacra2_down.h"
#include "metrics/colour/pixels.h"
#include "metrics/ssimulacra2/ssimulacra2.h"

namespace lockstep {
namespace {

using namespace ssimulacra2;
namespace colours = kernels::ssimulacra2_colours;
namespace across = kernels::ssimulacra2_across;
namespace down = kernels::ssimulacra2_down;

class ErrorMapProgram final : public GpuProgram<ErrorMapMeasure> {
 public:
  ErrorMapProgram(const Job<ErrorMapMeasure>& job, gpu::Resources& resources)
      : format_(job.format),
        matrix_(std::bit_cast<colours::Matrix>(matrix_for(job.shared.matrix, job.format))),
        colours_(resources.kernel(colours::kSet)),
        across_(resources.kernel(across::kSet)),
        down_(resources.kernel(down::kSet)),
        curve_(resources.constants(std::as_bytes(srgb_curve()))) {
    for (const Size size : level_sizes(format_)) {
      const int index = static_cast<int>(levels_.size());
      const size_t plane_bytes = sizeof(float) * round_up(size.width, 4) * size.height;
      const int planes = down::kProductPlanes + 2 * (has_structure(index, 1) ? kChannels : 1);
      Level& level = levels_.emplace_back(Level{size, divide_up(size.width, kColumnsPerTally)});
      for (int i = 0; i <= job.others; ++i) {
        level.pictures.push_back(
            {resources.scratch(index > 0 ? 3 * plane_bytes : 0), resources.scratch(planes * plane_bytes),
             resources.results(i > 0 ? sizeof(float) * kChannels * kPowers * level.groups : 0)});
      }
    }
  }

  void encode(const gpu::PictureView& reference, std::span<const gpu::PictureView> others,
              gpu::Encoder& encoder) const override {
    for (int level = 0; level < std::ssize(levels_); ++level) {
      for (size_t i = 0; i <= others.size(); ++i)
        encode_picture(level, i, i == 0 ? reference : others[i - 1], encoder);
    }
  }

  void collect(const gpu::Results& results, std::span<ErrorMapMeasure::Sums> sums) const override {
    for (size_t index = 0; index < levels_.size(); ++index) {
      const Level& level = levels_[index];
      for (size_t i = 0; i < sums.size(); ++i) {
        const float* tallies = results.read<float>(level.pictures[i + 1].tallies).data();
        for (auto& channel : sums[i].powers[index]) {
          for (double& power : channel) {
            power = std::accumulate(tallies, tallies + level.groups, 0.0);
            tallies += level.groups;
          }
        }
      }
    }
  }

 private:
  struct Regions {
    gpu::Region linear;
    gpu::Region planes;
    gpu::Region tallies;
  };
  struct Level {
    Size size;
    int groups;
    std::vector<Regions> pictures;  // the reference first
  };

  void encode_picture(int index, size_t picture, const gpu::PictureView& view, gpu::Encoder& encoder) const {
    const Level& level = levels_[index];
    const auto [width, height] = level.size;
    const Regions& own = level.pictures[picture];
    const Address planes = encoder.address(own.planes);
    const Address reference = picture > 0 ? encoder.address(level.pictures[0].planes) : 0;
    const bool last = index + 1 == std::ssize(levels_);
    encoder.dispatch(
        index, colours_,
        {divide_up(width, 2 * colours::kThreadsAcross), divide_up(height, 2 * colours::kThreadsDown)},
        colours::Params{colour::describe<colours::ColourPicture>(view, format_), encoder.address(curve_),
                        index > 0 ? encoder.address(own.linear) : 0,
                        last ? 0 : encoder.address(levels_[index + 1].pictures[picture].linear), planes,
                        matrix_, width, height});
    encoder.dispatch(index + 1, across_,
                     {divide_up(height, across::kRowsPerGroup), kChannels * across::kBlursPerChannel},
                     across::Params{planes, reference, width, height, index});
    if (picture == 0) return;
    encoder.dispatch(index + 2, down_, {level.groups, kChannels},
                     down::Params{reference, planes, encoder.address(own.tallies), width, height, index});
  }

  Format format_;
  colours::Matrix matrix_;
  const gpu::Kernel& colours_;
  const gpu::Kernel& across_;
  const gpu::Kernel& down_;
  gpu::Region curve_;
  std::vector<Level> levels_;
};

}  // namespace

std::unique_ptr<GpuProgram<ErrorMapMeasure>> ErrorMapMeasure::gpu(const Job<ErrorMapMeasure>& job,
                                                                  gpu::Resources& resources) {
  return std::make_unique<ErrorMapProgram>(job, resources);
}

}  // namespace lockstep
