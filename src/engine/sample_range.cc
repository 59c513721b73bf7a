#include "engine/sample_range.h"

#include <vector>

#include "core/fail.h"
#include "core/out_of_range.h"

namespace lockstep {

void SampleRangeCheck::check(uint32_t frame, const Picture& reference, std::span<const Picture> distorted) {
  std::vector<std::future<void>> bands;
  const auto start = [&](std::string_view role, const Picture& picture) {
    if (!picture.on_host() || !has_spare_bits(picture.format())) return;
    for (int band = 0; band < kBands; ++band)
      bands.push_back(threads_.run([=, this](unsigned) { check_band(frame, role, picture, band); }));
  };
  start("reference", reference);
  for (const Picture& picture : distorted) start("distorted", picture);
  // All bands must end before a failure is thrown, since the caller may then free the pictures.
  for (const std::future<void>& band : bands) band.wait();
  for (std::future<void>& band : bands) band.get();
}

void SampleRangeCheck::check_band(uint32_t frame, std::string_view role, const Picture& picture,
                                  int band) const {
  const Format& format = picture.format();
  for (int plane = 0; plane < planes_; ++plane) {
    const int height = format.plane_height(plane);
    const std::optional<OutOfRange> bad = find_out_of_range(
        format, plane, picture.plane(plane), height * band / kBands, height * (band + 1) / kBands);
    if (!bad) continue;
    fail(
        "frame {}: row {} of plane {} of the {} picture has the sample {}, above the {}-bit maximum of {}; "
        "{}",
        frame, bad->y, plane, role, bad->sample, format.depth, bad->maximum, kOutOfRangeRemedy);
  }
}

}  // namespace lockstep
