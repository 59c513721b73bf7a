// The matrices and transfer curves by which the perceptual metrics turn samples into linear light.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/options.h"
#include "lockstep/format.h"

namespace lockstep::colour {

#include "metrics/colour/matrix.params"

// The shares of red and blue in luma.
struct LumaWeights {
  double red;
  double blue;
};
inline constexpr LumaWeights kBt709{0.2126, 0.0722};
inline constexpr LumaWeights kBt601{0.299, 0.114};
inline constexpr LumaWeights kBt2020{0.2627, 0.0593};

// A curve is a table whose entries are joined by straight lines.
struct alignas(8) CurveEntry {
  float value;
  // The slope leads to the next entry's value.
  float slope;
};
using Curve = std::vector<CurveEntry>;

// `light` takes coded values from 0 to 1.
Curve tabulate(int steps, const std::function<double(double)>& light);
double srgb_light(double coded);

// Returns how many codes lie between the least and the greatest chroma.
double chroma_span(int depth, bool full_range);

Matrix make_matrix(LumaWeights weights, bool full_range, int depth, const Curve& curve);

// How SDR samples are coded, as the options `yuv_matrix` and `transfer` say.
struct Coding {
  // These are the bits of `yuv_matrix`.
  static constexpr int kBt601Bit = 1;
  static constexpr int kFullRangeBit = 2;

  int yuv_matrix = 0;
  std::string transfer = "srgb";

  const Curve& curve() const;
  Matrix matrix(int depth) const;
  bool operator==(const Coding&) const = default;
};

OptionSpec yuv_matrix_option();
OptionSpec transfer_option();

}  // namespace lockstep::colour
