// Linear light on whole planes, for the plain definitions.
#pragma once

#include "core/real.h"
#include "metrics/colour/light.h"
#include "metrics/colour/pixels.h"

namespace lockstep::colour::plain {

using namespace scalar;
#include "metrics/colour/exact_light.kernel"

inline Triple light_at(Triple positions, const Curve& curve) {
  for (float& position : positions.at) {
    const CurveEntry& entry = curve[to_whole(position)];
    position = light_between(position, entry.value, entry.slope);
  }
  return positions;
}

template <class Convert>
Planes converted(Planes planes, Convert convert) {
  for (int y = 0; y < planes[0].height(); ++y) {
    for (int x = 0; x < planes[0].width(); ++x) {
      const Triple result = convert(triple(planes[0](x, y), planes[1](x, y), planes[2](x, y)));
      for (int i = 0; i < 3; ++i) planes.at(i)(x, y) = result.at[i];
    }
  }
  return planes;
}

inline Planes linear_planes(const Picture& picture, const Coding& coding) {
  const Matrix matrix = coding.matrix(picture.format().depth);
  const Curve& curve = coding.curve();
  return converted(full_size_planes(picture), [&](const Triple& pixel) {
    return light_at(curve_positions(luma_level(pixel.at[0], matrix), pixel.at[1], pixel.at[2], matrix),
                    curve);
  });
}

// Halves the planes by averaging. Odd sizes round up, and repeat the last row or column.
inline Planes halved(const Planes& planes) {
  const auto halve = [](const Grid<float>& in) {
    return Grid<float>((in.width() + 1) / 2, (in.height() + 1) / 2, [&](int x, int y) {
      const int right = std::min(2 * x + 1, in.width() - 1);
      const int below = std::min(2 * y + 1, in.height() - 1);
      return mean_of_four(in(2 * x, 2 * y), in(right, 2 * y), in(2 * x, below), in(right, below));
    });
  };
  return {halve(planes[0]), halve(planes[1]), halve(planes[2])};
}

}  // namespace lockstep::colour::plain
