// Resizing a plane of floats, for the metrics that have a "prescale" option. Every path uses these same
// tables.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "gpu/program.h"

namespace lockstep {

enum class Resampler {
  kNearest,
  kBilinear,
  kBicubic,
  kLanczos4,
  // Cuts the plane, or extends it by its mirror image. No option selects this.
  kCrop,
};

// The names are in the order of Resampler.
inline constexpr std::array<std::string_view, 4> kResamplerNames{"nearest", "bilinear", "bicubic",
                                                                 "lanczos4"};

Resampler resampler_named(std::string_view name);

int prescaled_size(int size, double factor);

// Throws if the size that the option `name` gives is smaller than `side`, or larger than any picture may be.
void check_prescaled_size(std::string_view name, std::string_view planes, int width, int height, int side);

// The resampling tables for one axis, along which each output mixes `taps` inputs.
struct ResamplingAxis {
  ResamplingAxis(Resampler resampler, int inputs, int outputs);

  int at(int tap, int output) const { return tap * outputs + output; }

  // Uploads pairs of a source index and a weight, indexed by at().
  gpu::Region upload(gpu::Resources& resources) const;

  int inputs;
  int outputs;
  int taps;
  // If this is true, each result is divided by the sum of its weights.
  bool normalised;
  // Both tables are indexed by at().
  std::vector<int> sources;
  std::vector<float> weights;
};

// Computes one output sample. The two axes are not filtered one after the other, since that would round
// differently.
template <class Values>
float resampled(const Values& values, const ResamplingAxis& across, const ResamplingAxis& down, int x,
                int y) {
  float sum = 0;
  float total_weight = 0;
  for (int row_tap = 0; row_tap < down.taps; ++row_tap) {
    for (int column_tap = 0; column_tap < across.taps; ++column_tap) {
      const int row = down.at(row_tap, y);
      const int column = across.at(column_tap, x);
      const float weight = down.weights[row] * across.weights[column];
      sum += weight * values(across.sources[column], down.sources[row]);
      total_weight += weight;
    }
  }
  return across.normalised ? sum / total_weight : sum;
}

}  // namespace lockstep
