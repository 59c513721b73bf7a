// ColorVideoVDP on a GPU. Level i of the pyramids is made at stage i, and its band takes the two stages after
// the next.
#include <bit>

#include "core/arithmetic.h"
#include "kernels/cvvdp_base.h"
#include "kernels/cvvdp_contrast.h"
#include "kernels/cvvdp_mask.h"
#include "kernels/cvvdp_reduce.h"
#include "kernels/cvvdp_time.h"
#include "metrics/colour/pixels.h"
#include "metrics/cvvdp/cvvdp.h"

namespace lockstep::cvvdp {
namespace {

namespace in_time = kernels::cvvdp_time;
namespace reduce = kernels::cvvdp_reduce;
namespace contrast = kernels::cvvdp_contrast;
namespace mask = kernels::cvvdp_mask;
namespace base = kernels::cvvdp_base;

static_assert(sizeof(in_time::Frame) == 16 * sizeof(uint32_t));

gpu::Groups groups_for(int threads_across, int threads_down) {
  return {divide_up(threads_across, reduce::kThreadsAcross), divide_up(threads_down, reduce::kThreadsDown)};
}

gpu::Groups tiles_of(const Level& level) {
  return {divide_up(level.width, mask::kTileWidth), divide_up(level.height, mask::kTileRows)};
}

class VisibilityProgram final : public GpuProgram<VisibilityMeasure> {
 public:
  VisibilityProgram(const Job<VisibilityMeasure>& job, gpu::Resources& resources)
      : format_(job.format),
        model_(job.shared.display_model(format_.depth)),
        taps_(temporal_taps(job.shared.frame_rate)),
        levels_(pyramid_of(format_, job.shared.screen.ppd)),
        in_time_(resources.kernel(in_time::kSet, format_.depth > 8 ? "WIDE=1" : "WIDE=0")),
        reduce_(resources.kernel(reduce::kSet)),
        contrast_(resources.kernel(contrast::kSet)),
        mask_(resources.kernel(mask::kSet)),
        base_(resources.kernel(base::kSet)),
        curve_(resources.constants(std::as_bytes(std::span(model_.curve)))) {
    for (const Level& level : levels_)
      tables_.push_back(resources.constants(std::as_bytes(std::span(level.tables))));
    for (int i = 0; i <= job.others; ++i) {
      Video& video = videos_.emplace_back(Video{resources.arguments(taps_.size() * sizeof(in_time::Frame))});
      for (const Level& level : levels_) {
        const size_t bytes = mask::plane_in(0, kChannels, level.width, level.height);
        const bool is_base = &level == &levels_.back();
        const gpu::Groups tiles = is_base ? gpu::Groups() : tiles_of(level);
        video.levels.push_back(
            {resources.scratch(bytes), resources.scratch(i == 0 || is_base ? 0 : 2 * bytes),
             resources.results(i == 0 ? 0 : sizeof(float) * kChannels * tiles.x * tiles.y)});
      }
    }
  }

  void encode(const gpu::PictureView& reference, std::span<const gpu::PictureView> others,
              gpu::Encoder& encoder) const override {
    const int distorted = static_cast<int>(videos_.size()) - 1;
    for (int i = 0; i <= distorted; ++i) {
      const std::span frames = encoder.arguments<in_time::Frame>(videos_[i].frames);
      for (int age = 0; age < std::ssize(frames); ++age) {
        frames[age].picture = colour::describe<in_time::ColourPicture>(
            picture_at(i, age, distorted, reference, others), format_);
        std::ranges::copy(taps_[age], frames[age].taps);
        // The kernel goes by the first frame's layout, so odd chroma counts only if every frame has it.
        frames[0].picture.layout_bits &= frames[age].picture.layout_bits;
      }
      encode_pyramid(videos_[i], encoder);
      if (i > 0) encode_bands(videos_[i], encoder);
    }
  }

  void collect(const gpu::Results& results, std::span<VisibilityMeasure::Sums> sums) const override {
    for (size_t i = 0; i < sums.size(); ++i) {
      for (size_t level = 0; level < levels_.size(); ++level) {
        std::array<double, kChannels> whole{};
        for (const auto& tile :
             results.read<std::array<float, kChannels>>(videos_[i + 1].levels[level].totals)) {
          for (int c = 0; c < kChannels; ++c) whole[c] += tile[c];
        }
        for (int c = 0; c < kChannels; ++c) sums[i].means[level][c] = whole[c] / levels_[level].pixels();
      }
    }
  }

 private:
  struct Regions {
    gpu::Region values;
    gpu::Region band;
    gpu::Region totals;
  };
  struct Video {
    gpu::Region frames;
    std::vector<Regions> levels;
  };

  void encode_pyramid(const Video& video, gpu::Encoder& encoder) const {
    encoder.dispatch(0, in_time_, groups_for(divide_up(format_.width, 4), format_.height),
                     in_time::Params{encoder.address(video.frames), encoder.address(curve_),
                                     encoder.address(video.levels[0].values),
                                     std::bit_cast<in_time::Display>(model_.display),
                                     static_cast<int>(taps_.size()), format_.width, format_.height});
    for (int i = 1; i < std::ssize(levels_); ++i) {
      encoder.dispatch(
          i, reduce_,
          groups_for(levels_[i].width, kChannels * divide_up(levels_[i].height, reduce::kRowsPerThread)),
          reduce::Params{encoder.address(video.levels[i - 1].values), encoder.address(video.levels[i].values),
                         levels_[i - 1].width, levels_[i - 1].height});
    }
  }

  void encode_bands(const Video& video, gpu::Encoder& encoder) const {
    const auto wanted = [&](int level) { return encoder.address(videos_[0].levels[level].values); };
    const auto got = [&](int level) { return encoder.address(video.levels[level].values); };
    for (int i = 0; i < std::ssize(levels_); ++i) {
      const Level& level = levels_[i];
      const Address tables = encoder.address(tables_[i]);
      const Address band = encoder.address(video.levels[i].band);
      const Address totals = encoder.address(video.levels[i].totals);
      if (i + 1 == std::ssize(levels_)) {
        encoder.dispatch(i + 1, base_, {},
                         base::Params{wanted(i), got(i), tables, totals, level.width, level.height});
        continue;
      }
      encoder.dispatch(i + 2, contrast_, groups_for(levels_[i + 1].width, levels_[i + 1].height),
                       contrast::Params{wanted(i), wanted(i + 1), got(i), got(i + 1), tables, band,
                                        level.width, level.height});
      encoder.dispatch(i + 3, mask_, tiles_of(level), mask::Params{band, totals, level.width, level.height});
    }
  }

  Format format_;
  DisplayModel model_;
  std::vector<std::array<float, kChannels>> taps_;
  std::vector<Level> levels_;
  const gpu::Kernel& in_time_;
  const gpu::Kernel& reduce_;
  const gpu::Kernel& contrast_;
  const gpu::Kernel& mask_;
  const gpu::Kernel& base_;
  gpu::Region curve_;
  std::vector<gpu::Region> tables_;
  // The reference comes first.
  std::vector<Video> videos_;
};

}  // namespace
}  // namespace lockstep::cvvdp

namespace lockstep {

std::unique_ptr<GpuProgram<VisibilityMeasure>> VisibilityMeasure::gpu(const Job<VisibilityMeasure>& job,
                                                                      gpu::Resources& resources) {
  return std::make_unique<cvvdp::VisibilityProgram>(job, resources);
}

}  // namespace lockstep
