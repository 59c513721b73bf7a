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

  int width_bits;      // for cube_shift()
  int masked_row;      // after adding up a row
  int reference_cube;  // after cubing
  int reference_row;
};

struct Measure {
  struct Shared {
    int first_scale = 0;
    bool aim = true;  // whether `added` is wanted
    bool operator==(const Shared&) const = default;
  };

  struct Variant {
    double gain_limit = 100;
    Weights<uint32_t> weights{};  // below 2^16 at scale 0
    bool operator==(const Variant&) const = default;
  };

  // Modulo 2^64. The masked ones count as signed.
  using Sums = std::array<Energies<uint64_t>, kScales>;

  static Reads reads(const Shared& /*shared*/) { return {}; }
  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& other);
  static std::unique_ptr<CpuKernel<Measure>> cpu(const Job<Measure>& job, simd::Target target);
  static std::unique_ptr<GpuProgram<Measure>> gpu(const Job<Measure>& job, gpu::Resources& resources);
};

// The fractional bits of a masked cube, before any shift but that of its square.
inline constexpr Weights<int> kMaskedCubeBits{{{52, 57}, {45, 45}, {39, 39}, {36, 36}}};

// For each cell of the whole frame, the share of the reference's detail that is not restored. It is pooled as
// the score is, with a noise floor of `noise_weight` for each sample.
Grid<float> lost_detail(const Measure::Shared& shared, const Measure::Variant& variant, double noise_weight,
                        const HeatMap::Request& request);

// What one row's sum, taken as signed, adds to a masked energy.
inline uint64_t round_masked_row(uint64_t sum, int shift) {
  return static_cast<int64_t>(sum + (uint64_t{1} << shift >> 1)) >> shift;
}

// Whether the horizontal and vertical details of a position point the same way in both pictures.
bool aligned(int64_t reference_h, int64_t reference_v, int64_t distorted_h, int64_t distorted_v);

// The part of a distorted coefficient that is the reference's detail. The rest was added.
int64_t restore(int64_t reference, int64_t distorted, bool is_aligned, double gain_limit);

}  // namespace lockstep::adm
