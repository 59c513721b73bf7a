#include "scale/rgb.h"

#include <bit>
#include <cstring>
#include <map>
#include <utility>

#include "core/arithmetic.h"
#include "kernels/from_rgb.h"

namespace lockstep::scale {

Quantiser quantiser_for(double low, double high, int depth) {
  return {static_cast<float>(low), static_cast<float>(high),
          static_cast<float>(((1 << depth) - 1) / (high - low)), depth};
}

RgbSamples rgb_samples_of(const Picture& picture) {
  const Format& format = picture.format();
  return {.channels = {picture.plane(0).data, picture.plane(1).data, picture.plane(2).data},
          .pitch = static_cast<int>(picture.plane(0).pitch),
          .step = format.sample_bytes(),
          .type = format.depth > 8 ? kUint16 : kUint8,
          .quantiser = quantiser_for(0, (1 << format.depth) - 1, format.depth)};
}

// The matrices are ITU-T H.273's weights, times 219/255 for luma and 224/255 for chroma, as FFmpeg rounds
// them. For BT.601's chroma, FFmpeg has the weights to three places only.
RgbMatrix rgb_matrix(std::string_view family) {
  static const std::map<std::string_view, RgbMatrix> matrices{
      {"bt601", {{{8414, 16519, 3208}, {-4865, -9528, 14392}, {14392, -12061, -2332}}}},
      {"bt709", {{{5983, 20127, 2032}, {-3298, -11094, 14392}, {14392, -13073, -1320}}}},
      {"bt2020", {{{7393, 19080, 1669}, {-4019, -10373, 14392}, {14392, -13235, -1158}}}},
      {"fcc", {{{8443, 16604, 3096}, {-4851, -9541, 14392}, {14392, -12131, -2262}}}},
      {"smpte240m", {{{5966, 19728, 2448}, {-3342, -11050, 14392}, {14392, -12803, -1589}}}}};
  return matrices.at(family);
}

GpuRgbConverter::GpuRgbConverter(gpu::Device& device, const std::optional<RgbMatrix>& matrix)
    : matrix_(matrix.value_or(RgbMatrix())),
      kernel_(device.load(kernels::from_rgb::kSet, matrix ? "YUV=1" : "YUV=0")),
      census_(device.allocate(sizeof(RgbCensus), gpu::Memory::kDevice)),
      census_on_host_(device.allocate(sizeof(RgbCensus), gpu::Memory::kPinned)) {
  std::memset(census_on_host_->data(), 0, sizeof(RgbCensus));
}

void GpuRgbConverter::encode(const RgbSamples& from, const Picture& to, gpu::Submission& submission) {
  namespace kernel = kernels::from_rgb;
  if (!std::exchange(cleared_, true))
    submission.uploads.push_back({{census_on_host_.get(), 0, sizeof(RgbCensus)}, census_.get()});
  const Format& format = to.format();
  const bool has_chroma = to.plane(1).data != nullptr;
  const kernel::Params params{
      .red = reinterpret_cast<Address>(from.channels[0]),
      .green = reinterpret_cast<Address>(from.channels[1]),
      .blue = reinterpret_cast<Address>(from.channels[2]),
      .to = reinterpret_cast<Address>(to.plane(0).data),
      .census = census_->address(),
      .quantiser = std::bit_cast<kernel::Quantiser>(from.quantiser),
      .y = std::bit_cast<kernel::Weights>(matrix_[0]),
      .u = std::bit_cast<kernel::Weights>(matrix_[1]),
      .v = std::bit_cast<kernel::Weights>(matrix_[2]),
      .type = from.type,
      .pitch = from.pitch,
      .step = from.step,
      .width = format.width,
      .height = format.height,
      .to_pitch = static_cast<int>(to.plane(0).pitch),
      .to_plane_bytes = has_chroma ? static_cast<uint32_t>(to.plane(1).data - to.plane(0).data) : 0,
      .depth = format.depth,
      .planes = has_chroma ? 3 : 1};
  const gpu::Groups groups{divide_up(format.width, kernel::kThreadsAcross * kernel::kPixelsPerThread),
                           divide_up(format.height, kernel::kThreadsDown * kernel::kRowsPerThread)};
  std::memcpy(submission.dispatches.emplace_back(gpu::Dispatch{0, &kernel_, groups, {}}).params.data(),
              &params, sizeof params);
  // A submission clears only one span, and may serve several converters. The counts therefore keep growing,
  // and census() takes their difference.
  std::memcpy(&before_, census_on_host_->data(), sizeof before_);
  submission.downloads.push_back({{census_.get(), 0, sizeof(RgbCensus)}, census_on_host_.get()});
}

RgbCensus GpuRgbConverter::census() const {
  RgbCensus census{};
  std::memcpy(&census, census_on_host_->data(), sizeof census);
  return {census.clipped - before_.clipped, census.undefined - before_.undefined,
          census.above_zero - before_.above_zero, census.below_zero - before_.below_zero,
          census.beyond_narrow_range - before_.beyond_narrow_range};
}

}  // namespace lockstep::scale
