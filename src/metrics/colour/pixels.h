// Pictures with their chroma at the size of their luma, as the colour metrics read them.
#pragma once

#include <array>

#include "core/dialect.h"
#include "core/grid.h"
#include "gpu/program.h"

namespace lockstep::colour {

#include "metrics/colour/pixels.params"
#include "metrics/colour/repetition.kernel"

using Planes = std::array<Grid<float>, 3>;

inline Planes full_size_planes(const Picture& picture) {
  const Format& format = picture.format();
  const auto enlarged = [&](int plane) {
    const Grid<float> stored = held_samples_of<float>(picture, plane);
    return Grid<float>(format.width, format.height, [&](int x, int y) {
      return stored(chroma_index(x, format.shift_x(plane), stored.width()),
                    chroma_index(y, format.shift_y(plane), stored.height()));
    });
  };
  return {enlarged(0), enlarged(1), enlarged(2)};
}

// `Target` is a kernel's own ColourPicture.
template <class Target>
Target describe(const gpu::PictureView& view, const Format& format) {
  const int layout = (format.depth > 8 ? kWideSamples : 0) + format.shift_x(1) * kHalvedAcross +
                     format.shift_y(1) * kHalvedDown + (view[1].odd_chroma ? kOddChroma : 0);
  return {view[0].data, view[1].data, view[2].data, view[0].pitch, view[1].pitch, view[2].pitch, layout};
}

}  // namespace lockstep::colour
