// Butteraugli on a GPU. The half scale runs a stage behind the full one, and a distorted picture a stage
// behind the reference.
#include <algorithm>
#include <bit>
#include <cmath>

#include "core/arithmetic.h"
#include "kernels/butteraugli_adapt.h"
#include "kernels/butteraugli_blur.h"
#include "kernels/butteraugli_map.h"
#include "metrics/butteraugli/butteraugli.h"
#include "metrics/colour/pixels.h"

namespace lockstep::butteraugli {
namespace {

namespace adapt = kernels::butteraugli_adapt;
namespace blurs = kernels::butteraugli_blur;
namespace maps = kernels::butteraugli_map;

class DistanceMapProgram final : public GpuProgram<DistanceMapMeasure> {
 public:
  DistanceMapProgram(const Job<DistanceMapMeasure>& job, gpu::Resources& resources)
      : format_(job.format),
        matrix_(std::bit_cast<adapt::Matrix>(job.shared.coding.matrix(format_.depth))),
        white_(static_cast<float>(job.shared.white)),
        adapt_(resources.kernel(adapt::kSet, resources.fma_variant())),
        map_(resources.kernel(maps::kSet)),
        curve_(resources.constants(std::as_bytes(std::span(job.shared.coding.curve())))) {
    for (int step = 0; step < kSteps; ++step)
      blurs_.at(step) = &resources.kernel(blurs::kSet, "STEP=" + std::to_string(step));
    add_scale(format_.width, format_.height, job.others, resources);
    if (has_half_scale(format_))
      add_scale((format_.width + 1) / 2, (format_.height + 1) / 2, job.others, resources);
    const gpu::Groups tiles = scales_[0].groups(maps::kMapSide, maps::kMapSide);
    for (int i = 0; i < job.others; ++i)
      totals_.push_back(resources.results(sizeof(float) * maps::kParts * tiles.x * tiles.y));
  }

  void encode(const gpu::PictureView& reference, std::span<const gpu::PictureView> others,
              gpu::Encoder& encoder) const override {
    for (int scale = 0; scale < std::ssize(scales_); ++scale) {
      for (size_t i = 0; i <= others.size(); ++i)
        encode_bands(scale, i, i == 0 ? reference : others[i - 1], encoder);
      for (size_t i = 1; i <= others.size(); ++i) encode_map(scale, i, encoder);
    }
  }

  void collect(const gpu::Results& results, std::span<DistanceMapMeasure::Sums> sums) const override {
    for (size_t i = 0; i < sums.size(); ++i) {
      std::array<double, maps::kParts> whole{};
      for (const auto& tile : results.read<std::array<float, maps::kParts>>(totals_[i])) {
        whole[maps::kGreatest] = std::max<double>(whole[maps::kGreatest], tile[maps::kGreatest]);
        for (int part = maps::kCubes; part < maps::kParts; ++part) whole[part] += tile[part];
      }
      const double twelfth = whole[maps::kGreatest] > 1
                                 ? whole[maps::kLargeTwelfthPowers] / std::pow(double{maps::kLargeScale}, 12)
                                 : whole[maps::kSmallTwelfthPowers] / std::pow(double{maps::kSmallScale}, 12);
      sums[i] = {whole[maps::kGreatest], {whole[maps::kCubes], whole[maps::kSixthPowers], twelfth}};
    }
  }

 private:
  struct Scale {
    gpu::Groups groups(int across, int down) const {
      return {divide_up(width, across), divide_up(height, down)};
    }

    int width;
    int height;
    std::array<gpu::Region, kSteps> gains_across;
    std::array<gpu::Region, kSteps> gains_down;
    // Each picture has its own planes, the reference first.
    std::vector<gpu::Region> planes;
  };

  void add_scale(int width, int height, int others, gpu::Resources& resources) {
    Scale& scale = scales_.emplace_back(Scale{width, height});
    for (int step = 0; step < kSteps; ++step) {
      const std::vector<float> across = border_gains(kStepTaps.at(step), width);
      const std::vector<float> down = border_gains(kStepTaps.at(step), height);
      scale.gains_across.at(step) = resources.constants(std::as_bytes(std::span(across)));
      scale.gains_down.at(step) = resources.constants(std::as_bytes(std::span(down)));
    }
    for (int i = 0; i <= others; ++i)
      scale.planes.push_back(resources.scratch(
          maps::plane_in(0, i == 0 ? maps::kReferencePlanes : maps::kDistortedPlanes, width, height)));
  }

  bool is_halved(int scale) const { return scale + 1 < std::ssize(scales_); }

  void encode_bands(int index, size_t picture, const gpu::PictureView& view, gpu::Encoder& encoder) const {
    const Scale& scale = scales_[index];
    const int stage = index + (picture > 0 ? 1 : 0);
    const Address planes = encoder.address(scale.planes[picture]);
    const Address reference = picture > 0 ? encoder.address(scale.planes[0]) : 0;
    encoder.dispatch(stage, adapt_, scale.groups(adapt::kAdaptedWidth, adapt::kAdaptedRows),
                     adapt::Params{colour::describe<adapt::ColourPicture>(view, format_),
                                   index == 0 ? encoder.address(curve_) : 0, planes, reference,
                                   is_halved(index) ? encoder.address(scales_[1].planes[picture]) : 0,
                                   matrix_, white_, scale.width, scale.height});
    for (int step = 0; step < kSteps; ++step) {
      encoder.dispatch(stage + 1 + step, *blurs_.at(step), scale.groups(blurs::kTileWidth, blurs::kTileRows),
                       blurs::Params{planes, reference, encoder.address(scale.gains_across.at(step)),
                                     encoder.address(scale.gains_down.at(step)), scale.width, scale.height});
    }
  }

  // The full scale's map needs the half scale's, so it comes last.
  void encode_map(int index, size_t picture, gpu::Encoder& encoder) const {
    constexpr int kLastStage = kSteps + 4;
    const Scale& scale = scales_[index];
    const Scale& half = scales_.back();
    const Address halved = is_halved(index) ? maps::plane_in(encoder.address(half.planes[picture]),
                                                             maps::kMapPlane, half.width, half.height)
                                            : 0;
    encoder.dispatch(
        kLastStage - index, map_, scale.groups(maps::kMapSide, maps::kMapSide),
        maps::Params{encoder.address(scale.planes[picture]), encoder.address(scale.planes[0]), halved,
                     index == 0 ? encoder.address(totals_[picture - 1]) : 0, scale.width, scale.height});
  }

  Format format_;
  adapt::Matrix matrix_;
  float white_;
  const gpu::Kernel& adapt_;
  const gpu::Kernel& map_;
  std::array<const gpu::Kernel*, kSteps> blurs_{};
  gpu::Region curve_;
  std::vector<Scale> scales_;
  std::vector<gpu::Region> totals_;
};

}  // namespace
}  // namespace lockstep::butteraugli

namespace lockstep {

std::unique_ptr<GpuProgram<DistanceMapMeasure>> DistanceMapMeasure::gpu(const Job<DistanceMapMeasure>& job,
                                                                        gpu::Resources& resources) {
  return std::make_unique<butteraugli::DistanceMapProgram>(job, resources);
}

}  // namespace lockstep
