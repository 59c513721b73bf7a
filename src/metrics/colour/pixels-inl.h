// Rows of a picture as floats, with the chroma at the size of the luma.
#if defined(LOCKSTEP_COLOUR_PIXELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_COLOUR_PIXELS_INL_H
#undef LOCKSTEP_COLOUR_PIXELS_INL_H
#else
#define LOCKSTEP_COLOUR_PIXELS_INL_H
#endif

#include "metrics/colour/pixels.h"
#include "simd/padded_row.h"
#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {

template <class Sample>
void enlarge_row(const Sample* from, int stored, int width, int shift, float* to) {
  for (int x = 0; x < stored; x += kLanes) {
    const VF samples = ConvertTo(df, load_widened(from + x, stored - x));
    if (shift == 0) {
      Store(samples, df, to + x);
    } else {
      StoreInterleaved2(samples, samples, df, to + 2 * x);
    }
  }
  to[width - 1] = from[colour::chroma_index(width - 1, shift, stored)];
}

// The rows must have the padding of a PaddedRows.
inline void load_full_size_row(const Picture& picture, int y, const std::array<float*, 3>& rows) {
  const Format& format = picture.format();
  for (int index = 0; index < 3; ++index) {
    const Plane& plane = picture.plane(index);
    const int row = colour::chroma_index(y, format.shift_y(index), picture.height(index));
    if (format.depth > 8) {
      enlarge_row(plane.row<const uint16_t>(row), picture.width(index), format.width, format.shift_x(index),
                  rows.at(index));
    } else {
      enlarge_row(plane.row<const uint8_t>(row), picture.width(index), format.width, format.shift_x(index),
                  rows.at(index));
    }
  }
}

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
