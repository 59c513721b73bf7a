// Linear light, a row at a time.
#if defined(LOCKSTEP_COLOUR_LIGHT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_COLOUR_LIGHT_INL_H
#undef LOCKSTEP_COLOUR_LIGHT_INL_H
#else
#define LOCKSTEP_COLOUR_LIGHT_INL_H
#endif

#include "metrics/colour/light.h"
#include "metrics/colour/pixels-inl.h"
#include "simd/real-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::colour::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;
using namespace lockstep::HWY_NAMESPACE::vector;

// The entries of a curve for the R', G' and B' of a short stretch of a row. They are fetched one by one,
// which is several times as fast as a gather.
class CurveEntries {
 public:
  static constexpr int kPixels = 128;

  HWY_INLINE void ask(int x, int component, Real position) {
    store(position, positions_[component] + x);
    Store(to_whole(position).v, du32, indices_[component] + x);
  }

  HWY_INLINE void fetch(const CurveEntry* curve, int pixels) {
    for (int component = 0; component < 3; ++component) {
      for (int x = 0; x < pixels; x += kLanes) {
        UNROLL
        for (int i = 0; i < kLanes; ++i) entries_[component][x + i] = curve[indices_[component][x + i]];
      }
    }
  }

  HWY_INLINE Real position(int x, int component) const { return load(positions_[component] + x); }
  HWY_INLINE void read(int x, int component, Real& value, Real& slope) const {
    LoadInterleaved2(df, &entries_[component][x].value, value.v, slope.v);
  }

 private:
  HWY_ALIGN float positions_[3][kPixels];
  HWY_ALIGN uint32_t indices_[3][kPixels];
  HWY_ALIGN CurveEntry entries_[3][kPixels];
};

// Calls `take(x, light)` for each vector of a row, with the light at the curve's `positions(x)`.
template <auto kBetween, class Positions, class Take>
HWY_INLINE void for_each_light(const Curve& curve, int width, Positions positions, Take take) {
  CurveEntries entries;
  for (int left = 0; left < width; left += CurveEntries::kPixels) {
    const int pixels = std::min(CurveEntries::kPixels, width - left);
    for (int x = 0; x < pixels; x += kLanes) {
      const auto found = positions(left + x);
      UNROLL
      for (int i = 0; i < 3; ++i) entries.ask(x, i, found.at[i]);
    }
    entries.fetch(curve.data(), pixels);
    for (int x = 0; x < pixels; x += kLanes) {
      decltype(positions(0)) light;
      UNROLL
      for (int i = 0; i < 3; ++i) {
        Real value;
        Real slope;
        entries.read(x, i, value, slope);
        light.at[i] = kBetween(entries.position(x, i), value, slope);
      }
      take(left + x, light);
    }
  }
}

namespace exact {

#include "metrics/colour/exact_light.kernel"

using ThreeRows = std::array<float*, 3>;

HWY_INLINE Triple load_triple(const ThreeRows& rows, int x) {
  return triple(load(rows[0] + x), load(rows[1] + x), load(rows[2] + x));
}

HWY_INLINE void store_triple(const Triple& values, const ThreeRows& rows, int x) {
  UNROLL
  for (int i = 0; i < 3; ++i) store(values.at[i], rows[i] + x);
}

// The rows must have the padding of a PaddedRows.
inline HWY_NOINLINE HWY_FLATTEN void load_linear_row(const Picture& picture, int y, const Matrix matrix,
                                                     const Curve& curve, const ThreeRows rows) {
  load_full_size_row(picture, y, rows);
  for_each_light<light_between>(
      curve, picture.format().width,
      [&](int x) HWY_ATTR {
        const Triple pixel = load_triple(rows, x);
        return curve_positions(luma_level(pixel.at[0], matrix), pixel.at[1], pixel.at[2], matrix);
      },
      [&](int x, const Triple& light) HWY_ATTR { store_triple(light, rows, x); });
}

// Halves two rows by averaging. Sizes round up, so it repeats the last column into the padding of the rows
// that it reads.
inline HWY_NOINLINE void halve_rows(const ThreeRows& tops, const ThreeRows& bottoms, int width,
                                    const ThreeRows& halves) {
  for (int plane = 0; plane < 3; ++plane) {
    float* const top = tops[plane];
    float* const bottom = bottoms[plane];
    top[width] = top[width - 1];
    bottom[width] = bottom[width - 1];
    for (int x = 0; 2 * x < width; x += kLanes) {
      Real corners[4];
      LoadInterleaved2(df, top + 2 * x, corners[0].v, corners[1].v);
      LoadInterleaved2(df, bottom + 2 * x, corners[2].v, corners[3].v);
      store(mean_of_four(corners[0], corners[1], corners[2], corners[3]), halves[plane] + x);
    }
  }
}

}  // namespace exact
}  // namespace lockstep::colour::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
