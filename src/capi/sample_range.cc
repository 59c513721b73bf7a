#include "capi/sample_range.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>

#include "core/fail.h"

namespace lockstep::capi {

void check_sample_range(const Picture& picture, int planes, uint32_t frame, std::string_view role) {
  const Format& format = picture.format();
  if (format.depth == 8 * format.sample_bytes() || !picture.on_host()) return;
  const int maximum = (1 << format.depth) - 1;
  for (int plane = 0; plane < planes && picture.plane(plane).data != nullptr; ++plane) {
    for (int y = 0; y < format.plane_height(plane); ++y) {
      const std::span row(picture.plane(plane).row<const uint16_t>(y), format.plane_width(plane));
      if (std::accumulate(row.begin(), row.end(), uint16_t{0}, std::bit_or<uint16_t>()) <= maximum) continue;
      fail(
          "frame {}: row {} of plane {} of the {} picture has the sample {}, above the {}-bit maximum of {}; "
          "samples belong in the low bits, so shift those of P010 down",
          frame, y, plane, role, std::ranges::max(row), format.depth, maximum);
    }
  }
}

}  // namespace lockstep::capi
