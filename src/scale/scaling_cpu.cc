// Scaling with Highway. Both passes multiply pairs of 16-bit values: across, a lane holds two neighbouring
// samples, so one permutation of lanes fetches two taps' samples; down, it holds one column of two rows.
#include <algorithm>
#include <bit>
#include <cstring>

#include "core/arithmetic.h"
#include "scale/scaling.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scale/scaling_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "scale/across-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {
namespace {

using scale::PlaneScaling;

// The vertical pass makes this many columns at once.
constexpr int kColumns = 4 * kLanes;

template <class Sample>
HWY_INLINE void store_results(const std::array<V32, 4>& values, int most, Sample* to, int count) {
  if constexpr (sizeof(Sample) == 1) {
    const Repartition<uint8_t, decltype(d32)> du8;
    // Narrowing keeps to blocks of 16 bytes, so each block then has four results of each vector.
    constexpr int kBlocks = kLanes / 4;
    const V32 word = Iota(d32, 0);
    const V32 order = Add(ShiftLeft<2>(And(word, Set(d32, kBlocks - 1))),
                          ShiftRight<std::countr_zero<unsigned>(kBlocks)>(word));
    const auto by_block = ReorderDemote2To(du8, ReorderDemote2To(d16, values[0], values[1]),
                                           ReorderDemote2To(d16, values[2], values[3]));
    const auto bytes = BitCast(du8, TableLookupLanes(BitCast(d32, by_block), IndicesFromVec(d32, order)));
    HWY_LIKELY(count >= kColumns) ? StoreU(bytes, du8, to) : StoreN(bytes, du8, to, count);
  } else {
    for (int half = 0; half < 2 && count > 0; ++half, count -= 2 * kLanes, to += 2 * kLanes) {
      const auto words = Min(OrderedDemote2To(du16, values[2 * half], values[2 * half + 1]), Set(du16, most));
      HWY_LIKELY(count >= 2 * kLanes) ? StoreU(words, du16, to) : StoreN(words, du16, to, count);
    }
  }
}

// `Deep` says that intermediate values have 19 bits, so that each needs a lane of its own.
template <bool Deep>
class ResamplingKernel final : public scale::CpuScaler::Kernel {
 public:
  explicit ResamplingKernel(PlaneScaling scaling)
      : scaling_(std::move(scaling)),
        width_(round_up(scaling_.across.results(), kColumns)),
        across_(scaling_, width_),
        ring_rows_(Deep ? round_up(scaling_.down.length + 1, 2) : scaling_.down.length / 2 + 1) {}

  void run(const Plane& from, const Plane& to) const override {
    const scale::Taps& down = scaling_.down;
    const auto ring = hwy::AllocateAligned<int32_t>(static_cast<size_t>(ring_rows_) * width_);
    if (!ring) throw std::bad_alloc();
    std::vector<int32_t> neighbours(across_.scratch_size());
    const auto ring_row = [&](int index) {
      return ring.get() + static_cast<size_t>(index % ring_rows_) * width_;
    };
    std::vector<Term> terms;
    int made = 0;  // The source rows before this one have been filtered, two at a time.
    for (int y = 0; y < down.results(); ++y) {
      const int first = down.places[y];
      for (made = std::max(made, first & ~1); made < first + down.length; made += 2) {
        across_.template run<Deep>(from.row<std::byte>(made),
                                   from.row<std::byte>(std::min(made + 1, down.extent() - 1)),
                                   neighbours.data(), ring_row(Deep ? made : made / 2), ring_row(made + 1));
      }
      const auto weight = [&](int row) {
        return row >= first && row < first + down.length ? int32_t{down.of(y)[row - first]} : 0;
      };
      terms.clear();
      for (int row = Deep ? first : first & ~1; row < first + down.length; row += Deep ? 1 : 2)
        terms.push_back(Deep ? Term{ring_row(row), weight(row)}
                             : Term{ring_row(row / 2), pair_of(weight(row), weight(row + 1))});
      if (scaling_.rounding.depth > 8) {
        filter_down<uint16_t>(terms, y, to);
      } else {
        filter_down<uint8_t>(terms, y, to);
      }
    }
  }

 private:
  struct Term {
    const int32_t* row;
    int32_t weights;
  };

  // With a known number of terms, their rows and weights stay in registers.
  template <class Sample>
  void filter_down(std::span<const Term> terms, int y, const Plane& to) const {
    if (!Deep && terms.size() == 2) return add_terms<Sample>(std::array{terms[0], terms[1]}, y, to);
    if (!Deep && terms.size() == 3) return add_terms<Sample>(std::array{terms[0], terms[1], terms[2]}, y, to);
    add_terms<Sample>(terms, y, to);
  }

  template <class Sample, class Terms>
  HWY_NOINLINE void add_terms(const Terms terms, int y, const Plane& plane) const {
    Sample* const to = plane.row<Sample>(y);
    const Sample* const next_row = plane.row<Sample>(std::min(y + 1, scaling_.down.results() - 1));
    const scale::Rounding rounding = scaling_.rounding;
    const int shift = rounding.bits + scale::kBitsDown - rounding.depth;
    const int width = scaling_.across.results();
    const int32_t* dither = &scaling_.bias[y % scale::kDitherSide * scale::kDitherSide];
    std::array<int32_t, kColumns> tiled;
    for (int x = 0; x < kColumns; x += scale::kDitherSide) std::copy_n(dither, scale::kDitherSide, &tiled[x]);
    std::array<V32, 4> bias;
    for (int i = 0; i < 4; ++i) bias[i] = LoadU(d32, tiled.data() + i * kLanes);

    for (int x = 0; x < width; x += kColumns) {
      // A large picture lies outside the cache, and stores would wait for each of its lines.
      hwy::Prefetch(next_row + x);
      if constexpr (sizeof(Sample) > 1) hwy::Prefetch(next_row + x + kColumns / 2);
      std::array<V32, 4> sums = bias;
#pragma GCC unroll 3
      for (const Term& term : terms) {
        const V32 weights = Set(d32, term.weights);
        UNROLL
        for (int i = 0; i < 4; ++i) {
          const V32 values = Load(d32, term.row + x + i * kLanes);
          sums[i] = Deep ? Add(sums[i], Mul(values, weights))
                         : mul_add_pairs(BitCast(d16, values), BitCast(d16, weights), sums[i]);
        }
      }
      UNROLL
      for (V32& sum : sums) {
        if constexpr (Deep) {
          const auto raised = BitCast(du32, Add(sum, Set(d32, scale::kLowestSum)));
          sum = Sub(BitCast(d32, ShiftRightSame(raised, shift)), Set(d32, scale::kLowestSum >> shift));
        } else {
          sum = ShiftRightSame(sum, shift);
        }
      }
      store_results(sums, (1 << rounding.depth) - 1, to + x, width - x);
    }
  }

  PlaneScaling scaling_;
  // This width includes the padding to whole vectors.
  int width_;
  RowFilter across_;
  int ring_rows_;
};

class ShiftingKernel final : public scale::CpuScaler::Kernel {
 public:
  explicit ShiftingKernel(const PlaneScaling& scaling)
      : rounding_(scaling.rounding), width_(scaling.across.results()), height_(scaling.down.results()) {}

  void run(const Plane& from, const Plane& to) const override {
    for (int y = 0; y < height_; ++y) {
      if (rounding_.depth == 8) {
        std::memcpy(to.row<uint8_t>(y), from.row<uint8_t>(y), width_);
      } else if (rounding_.source_depth == 8) {
        shift_row(from.row<uint8_t>(y), to.row<uint16_t>(y));
      } else {
        shift_row(from.row<uint16_t>(y), to.row<uint16_t>(y));
      }
    }
  }

 private:
  template <class Sample>
  void shift_row(const Sample* from, uint16_t* to) const {
    const int shift = rounding_.depth - rounding_.source_depth;
    const int repeat_shift = rounding_.repeat_shift;
    const int width = width_;
    const auto widened = [&](V16 samples) HWY_ATTR {
      const auto raised = ShiftLeftSame(BitCast(du16, samples), shift);
      return repeat_shift < 16 ? Or(raised, ShiftRightSame(raised, repeat_shift)) : raised;
    };
    int x = 0;
    for (; x + 2 * kLanes <= width; x += 2 * kLanes) StoreU(widened(load_samples(from + x)), du16, to + x);
    StoreN(widened(load_samples(from + x, width - x)), du16, to + x, width - x);
  }

  scale::Rounding rounding_;
  int width_;
  int height_;
};

}  // namespace

std::unique_ptr<scale::CpuScaler::Kernel> make_scaling_kernel(const PlaneScaling& scaling) {
  if (scaling.only_shifts) return std::make_unique<ShiftingKernel>(scaling);
  if (scaling.rounding.bits > 15) return std::make_unique<ResamplingKernel<true>>(scaling);
  return std::make_unique<ResamplingKernel<false>>(scaling);
}

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep {
namespace {

class PlainKernel final : public scale::CpuScaler::Kernel {
 public:
  explicit PlainKernel(scale::PlaneScaling scaling) : scaling_(std::move(scaling)) {}
  void run(const Plane& from, const Plane& to) const override { scale_plain(scaling_, from, to); }

 private:
  scale::PlaneScaling scaling_;
};

}  // namespace

scale::CpuScaler::CpuScaler(const Change& change, int planes, simd::Target target) {
  using Make = std::unique_ptr<Kernel>(const PlaneScaling&);
  for (int plane = 0; plane < planes; ++plane) {
    const PlaneScaling scaling(change, plane);
    // The chroma of a picture that is one sample wide or high is empty.
    if (scaling.across.results() == 0 || scaling.down.results() == 0) break;
    planes_.emplace_back(scaling.source_plane,
                         target == simd::Target::kPlain
                             ? std::make_unique<PlainKernel>(scaling)
                             : LOCKSTEP_FOR_TARGET(Make, make_scaling_kernel, target)(scaling));
  }
}

void scale::CpuScaler::run(const Picture& from, const Picture& to) const {
  for (int plane = 0; const auto& [source_plane, kernel] : planes_)
    kernel->run(from.plane(source_plane), to.plane(plane++));
}

}  // namespace lockstep
#endif
