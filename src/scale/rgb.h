// Turns RGB samples of any type and layout into pictures. Every instruction set and the GPU kernel
// give the same bits, which are those that FFmpeg makes of an RGB file. docs/scaler.md has the definition.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "core/real.h"
#include "gpu/device.h"
#include "lockstep/picture.h"
#include "simd/target.h"

namespace lockstep::scale {

using scalar::bits_real;
using scalar::pick;
using scalar::Real;
using scalar::real_bits;

#include "scale/rgb_samples.params"

#include "scale/rgb_arithmetic.kernel"

constexpr int bytes_of_sample(int type) {
  if (type == kUint8) return 1;
  if (type == kInt32 || type == kFloat32) return 4;
  return type == kInt64 || type == kFloat64 ? 8 : 2;
}

Quantiser quantiser_for(double low, double high, int depth);

// One frame, on the host or on a GPU. Each sample is aligned to its size.
struct RgbSamples {
  // The channels are red, green and blue.
  std::array<const std::byte*, 3> channels{};
  // The pitch and the step are in bytes, and may be negative.
  int pitch = 0;
  int step = 0;
  int type = kUint8;
  Quantiser quantiser{};
};

// Describes a picture whose three planes hold the levels of red, green and blue.
RgbSamples rgb_samples_of(const Picture& picture);

// The rows for Y, U and V of limited range.
using RgbMatrix = std::array<Weights, 3>;

// The family is bt601, bt709, bt2020, fcc or smpte240m.
RgbMatrix rgb_matrix(std::string_view family);

// Fills the planes that `to` has. That picture must be 4:4:4, of the frame's size, and at least as deep as
// the levels. Without a matrix it gets the RGB levels themselves.
RgbCensus convert_rgb(const RgbSamples& from, const std::optional<RgbMatrix>& matrix, const Picture& to,
                      simd::Target target);

class GpuRgbConverter {
 public:
  GpuRgbConverter(gpu::Device& device, const std::optional<RgbMatrix>& matrix);

  // Adds a dispatch of stage 0. `to` must come from a device pool. The submission must end before the next
  // call.
  void encode(const RgbSamples& from, const Picture& to, gpu::Submission& submission);

  // Returns the counts for the frame last encoded, once its submission has ended.
  RgbCensus census() const;

 private:
  RgbMatrix matrix_;
  const gpu::Kernel& kernel_;
  std::unique_ptr<gpu::Buffer> census_;
  std::unique_ptr<gpu::Buffer> census_on_host_;
  bool cleared_ = false;
  RgbCensus before_{};
};

}  // namespace lockstep::scale
