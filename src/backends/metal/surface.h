// An IOSurface, while a device's kernels can read it in place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/dialect.h"

namespace lockstep::metal {

struct Surface {
  struct Plane {
    Address first = 0;
    // The pitch is in bytes.
    size_t pitch = 0;
    size_t rows = 0;
    size_t columns = 0;
  };

  // This is Core Video's four-character code.
  uint32_t pixel_format = 0;
  std::vector<Plane> planes;
};

}  // namespace lockstep::metal
