#include "capi/sample_range.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "core/fail.h"

namespace lockstep::capi {
namespace {

bool can_exceed(const Picture& picture) {
  return picture.on_host() && picture.format().depth != 8 * picture.format().sample_bytes();
}

}  // namespace

void SampleRangeCheck::check(uint32_t frame, const Picture& reference, const Picture& distorted) {
  if (!can_exceed(reference) && !can_exceed(distorted)) return;
  std::vector<std::future<void>> bands;
  for (int band = 0; band < kBands; ++band) {
    bands.push_back(threads_.run([=, this](unsigned) { check_band(frame, "reference", reference, band); }));
    bands.push_back(threads_.run([=, this](unsigned) { check_band(frame, "distorted", distorted, band); }));
  }
  for (const std::future<void>& band : bands)
    band.wait();  // after a refusal the pictures are the client's again
  for (std::future<void>& band : bands) band.get();
}

void SampleRangeCheck::check_band(uint32_t frame, std::string_view role, const Picture& picture,
                                  int band) const {
  if (!can_exceed(picture)) return;
  const Format& format = picture.format();
  const int maximum = (1 << format.depth) - 1;
  for (int plane = 0; plane < planes_ && picture.plane(plane).data != nullptr; ++plane) {
    const int height = format.plane_height(plane);
    for (int y = height * band / kBands; y < height * (band + 1) / kBands; ++y) {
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
