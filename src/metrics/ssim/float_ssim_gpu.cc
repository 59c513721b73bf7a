// Float SSIM on a GPU: a dispatch that shrinks the frame, if it is to be, then one for each level.
#include <vector>

#include "kernels/float_ssim.h"
#include "kernels/float_ssim_box.h"
#include "metrics/ssim/float_ssim.h"

namespace lockstep::float_ssim {
namespace {

namespace compare = kernels::float_ssim;
namespace box = kernels::float_ssim_box;
static_assert(compare::kTotals == kFactors);

class Program final : public GpuProgram<Measure> {
 public:
  Program(const Job<Measure>& job, gpu::Resources& resources)
      : format_(job.format),
        box_(job.shared.box),
        compare_kernel_(resources.kernel(compare::kSet)),
        box_kernel_(box_ > 1 ? &resources.kernel(box::kSet) : nullptr),
        levels_(job.others) {
    for (std::vector<Level>& levels : levels_) {
      for (int index = 0; index < Measure::levels(job); ++index) {
        const Size size = job.shared.size(format_, index);
        const size_t bytes = index > 0 || box_ > 1 ? 2 * sizeof(float) * size.width * size.height : 0;
        levels.push_back({size, resources.scratch(bytes), resources.results(kFactors * sizeof(int64_t))});
      }
    }
  }

  void encode(const gpu::PictureView& reference, std::span<const gpu::PictureView> others,
              gpu::Encoder& encoder) const override {
    for (size_t i = 0; i < others.size(); ++i) encode_pair(reference[0], others[i][0], levels_[i], encoder);
  }

  void collect(const gpu::Results& results, std::span<Measure::Sums> sums) const override {
    const size_t variants = sums.size() / levels_.size();
    for (size_t slot = 0; slot < sums.size(); ++slot) {
      const std::vector<Level>& levels = levels_[slot / variants];
      for (size_t i = 0; i < levels.size(); ++i)
        std::ranges::transform(results.read<int64_t>(levels[i].totals), sums[slot].at(i).begin(),
                               pair::from_units);
    }
  }

 private:
  struct Level {
    Size size;
    // This region is empty for a level that is read directly from the pictures.
    gpu::Region pairs;
    gpu::Region totals;
  };

  void encode_pair(const gpu::PlaneView& wanted, const gpu::PlaneView& got, const std::vector<Level>& levels,
                   gpu::Encoder& encoder) const {
    const float weight = box_weight(box_, format_.depth);
    int stage = 0;
    if (box_kernel_ != nullptr) {
      const Size size = levels[0].size;
      encoder.dispatch(
          stage++, *box_kernel_,
          {divide_up(size.width, box::kTileWidth), divide_up(size.height, box::kTileHeight)},
          box::Params{wanted.data, got.data, encoder.address(levels[0].pairs), wanted.pitch, got.pitch,
                      format_.width, format_.height, format_.depth, weight, box_, size.width, size.height});
    }
    for (size_t i = 0; i < levels.size(); ++i) {
      const auto& [size, pairs, totals] = levels[i];
      const bool direct = pairs.bytes == 0;
      const Address next = i + 1 < levels.size() ? encoder.address(levels[i + 1].pairs) : 0;
      encoder.dispatch(
          stage++, compare_kernel_,
          {divide_up(size.width, compare::kTileWidth), divide_up(size.height, compare::kTileHeight)},
          compare::Params{direct ? wanted.data : encoder.address(pairs), got.data, encoder.address(totals),
                          next, wanted.pitch, got.pitch, size.width, size.height, direct ? format_.depth : 0,
                          weight});
    }
  }

  Format format_;
  int box_;
  const gpu::Kernel& compare_kernel_;
  const gpu::Kernel* box_kernel_;
  // Each distorted picture has its own levels.
  std::vector<std::vector<Level>> levels_;
};

}  // namespace

std::unique_ptr<GpuProgram<Measure>> Measure::gpu(const Job<Measure>& job, gpu::Resources& resources) {
  return std::make_unique<Program>(job, resources);
}

}  // namespace lockstep::float_ssim
