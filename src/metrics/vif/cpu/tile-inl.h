// How the CPU path cuts up a level of the pyramid. A band of rows is swept in tiles that stay in the
// first-level cache: down the columns, along the rows, and then pixel by pixel.
//
// A row of a tile is four vectors, its phases: lane i of phase p is column 4 * i + p. Neighbours thus share a
// lane, and each load of the horizontal pass serves four sums. No total cares about that order.
#if defined(LOCKSTEP_VIF_TILE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_VIF_TILE_INL_H
#undef LOCKSTEP_VIF_TILE_INL_H
#else
#define LOCKSTEP_VIF_TILE_INL_H
#endif

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstdint>

#include "core/arithmetic.h"
#include "core/borders.h"
#include "metrics/vif/constants.h"
#include "simd/taps-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::vif::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

constexpr int kPhases = 4;
constexpr int kTileWidth = kPhases * kLanes;
constexpr int kBandHeight = 8;

// Returns the filter's radius, rounded up to whole pairs of samples.
constexpr int reach_of(int scale) { return std::max(kWidestRadius >> scale, 2); }
template <int kScale>
constexpr int kReach = reach_of(kScale);

// The vertical pass works on blocks, which are as wide as tiles and kMargin columns ahead of them. Block 0
// only fills the left margin, and block n completes the nth tile.
constexpr int kMargin = kWidestRadius;
constexpr int first_column(int block) { return (block - 1) * kTileWidth + kMargin; }
constexpr int last_block(int width) { return divide_up(width, kTileWidth); }

// Two rows of a block. Each lane has a pair of words: the even row's sample, and then the odd row's.
// as_pairs knows where in the vector they lie.
struct RowPair {
  HWY_INLINE V16 load(ptrdiff_t phase) const { return BitCast(d16, Load(d32, phases[phase])); }
  HWY_INLINE void store(int phase, V16 words) { Store(BitCast(d32, words), d32, phases[phase]); }

  alignas(kLanes * sizeof(int32_t)) int32_t phases[kPhases][kLanes];
};

// Interprets words from the level that kScale measures. The first level is read most, so it is stored in the
// order of WordPairs.
template <int kScale>
HWY_INLINE WordPairs as_pairs(V16 words) {
  return kScale == 0 ? WordPairs(words) : WordPairs::adjacent(words);
}

// The latest rows of one level. A block's pairs follow each other in memory, and new ones take the place of
// the oldest of the next block. Unlike a ring, this never wraps, so a filter needs just one address.
class Level {
 public:
  Level(int width, int height, int reach)
      : width_(width),
        height_(height),
        reach_(reach),
        // A block keeps the pairs that a band reads, and those that may arrive with its last pair.
        kept_(reach + kBandHeight * 3 / 4 - 1),
        pairs_((last_block(width) + 3) * kept_ + height / 2 + kBandHeight) {}

  // Pair n has rows 2n and 2n + 1. There is one block to spare on the right.
  RowPair* at(int block, int pair) { return pairs_.data() + block * kept_ + pair + reach_ / 2; }

  void mirror_columns(int pair) {
    for (int i = 1; i <= reach_; ++i) {
      column(-i, pair) = column(mirror(-i, width_), pair);
      column(width_ - 1 + i, pair) = column(mirror(width_ - 1 + i, width_), pair);
    }
  }

  // Makes the rows beyond the level that the band at `top` reads. Mirroring keeps a row's parity.
  void mirror_rows(int top) {
    for (int y = top - reach_; y < std::min(top + kBandHeight, height_) + reach_; y += 2) {
      if (y >= 0 && y + 1 < height_) continue;
      for (int block = 0; block <= last_block(width_); ++block) {
        const RowPair& even = *at(block, mirror(y, height_) / 2);
        const RowPair& odd = *at(block, mirror(y + 1, height_) / 2);
        for (int phase = 0; phase < kPhases; ++phase) {
          at(block, y / 2)->store(phase, OddEven(odd.load(phase), even.load(phase)));
        }
      }
    }
  }

 private:
  int32_t& column(int x, int pair) {
    const unsigned place = x - first_column(0);
    return at(static_cast<int>(place / kTileWidth), pair)->phases[place % kPhases][place / kPhases % kLanes];
  }

  int width_;
  int height_;
  int reach_;
  int kept_;
  hwy::AlignedVector<RowPair> pairs_;
};

// What the vertical pass leaves of one block: 16-bit words, flipped for the filter. Half 0 of a row has
// phases 0 and 1 in alternate words, and half 1 the other two.
//
// Every other vector belongs to the block, and the next block starts one vector on. So each half comes right
// after that of the block before, without being copied.
class Columns {
 public:
  // The reference does not use the two kCross planes. kNextLevel has only the even rows.
  enum Plane { kNextLevel, kMeans, kSquaresLow, kSquaresHigh, kCrossLow, kCrossHigh, kPlanes };

  static size_t storage_for(int width) { return kPlanes * kPlaneStep + (last_block(width) + 2) * kLanes; }

  Columns(int32_t* storage, int block) : first_(storage + (block + 1) * kLanes) {}

  Columns from_plane(int plane) const { return Columns(first_ + plane * kPlaneStep); }
  Columns from_row(int y) const { return Columns(first_ + y * kRowStep); }

  HWY_INLINE void store(int plane, int y, ptrdiff_t half, V16 words) const {
    Store(BitCast(d32, words), d32, first_ + plane * kPlaneStep + y * kRowStep + half * kHalfStep);
  }

  // Lane i has columns x + 4i and x + 4i + 1 of the block. x is even, from -kTileWidth to 2.
  HWY_INLINE WordPairs load(int plane, int y, int x) const {
    const int32_t* lanes = first_ + plane * kPlaneStep + y * kRowStep + (x >> 1 & 1) * kHalfStep + (x >> 2);
    return WordPairs::adjacent(BitCast(d16, LoadU(d32, lanes)));
  }

 private:
  static constexpr int kHalfStep = 2 * kLanes;
  static constexpr int kRowStep = 2 * kHalfStep;
  static constexpr int kPlaneStep = kBandHeight * kRowStep;

  explicit Columns(int32_t* first) : first_(first) {}

  int32_t* first_;
};

}  // namespace lockstep::vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
