// Integer ADM: how much of the reference's wavelet detail survives, and how much is added.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "core/dialect.h"
#include "metrics/adm/geometry.h"
#include "metrics/adm/scores.h"
#include "metrics/adm/weights.h"
#include "metrics/heat_map.h"
#include "metrics/measure.h"

namespace lockstep::adm {

#include "metrics/adm/constants.kernel"

// The shifts that keep the sums of a scale within 64 bits.
struct SumShifts {
  SumShifts(const Scale& geometry, int scale);

  // This is the last argument of cube_shift().
  int width_bits;
  // The sum of each row of masked cubes is shifted by this.
  int masked_row;
  // Each cube of the reference is shifted by `reference_cube`, and the sum of each row by `reference_row`.
  int reference_cube;
  int reference_row;
};

struct Measure {
  struct Shared {
    int first_scale = 0;
    // The `added` energies, which only the output aim needs, are computed if this is set.
    bool aim = true;
    bool operator==(const Shared&) const = default;
  };

  struct Variant {
    double gain_limit = 100;
    // The weights of scale 0 are below 2^16.
    Weights<uint32_t> weights{};
    bool operator==(const Variant&) const = default;
  };

  // The sums wrap modulo 2^64. The masked energies, `restored` and `added`, are to be read as signed.
  using Sums = std::array<Energies<uint64_t>, kScales>;

  static Reads reads(const Shared& /*shared*/) { return {}; }
  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& other);
  static std::unique_ptr<CpuKernel<Measure>> cpu(const Job<Measure>& job, simd::Target target);
  static std::unique_ptr<GpuProgram<Measure>> gpu(const Job<Measure>& job, gpu::Resources& resources);
};

// Gives the fractional bits of a masked cube by scale and band, before any shift but that of its square.
inline constexpr Weights<int> kMaskedCubeBits{{{52, 57}, {45, 45}, {39, 39}, {36, 36}}};

// Draws, for each cell of the whole frame, the share of the reference's detail that is not restored. Cells
// are pooled as the score is, with a noise floor of `noise_weight` for each sample.
Grid<float> lost_detail(const Measure::Shared& shared, const Measure::Variant& variant, double noise_weight,
                        const HeatMap::Request& request);

// Returns what one row's sum, read as signed, adds to a masked energy.
inline uint64_t round_masked_row(uint64_t sum, int shift) {
  return static_cast<int64_t>(sum + (uint64_t{1} << shift >> 1)) >> shift;
}

// Returns whether the horizontal and vertical details of a position point the same way in both pictures.
bool aligned(int64_t reference_h, int64_t reference_v, int64_t distorted_h, int64_t distorted_v);

// Returns the part of a distorted coefficient that is the reference's detail. The rest counts as added.
int64_t restore(int64_t reference, int64_t distorted, bool is_aligned, double gain_limit);

}  // namespace lockstep::adm
