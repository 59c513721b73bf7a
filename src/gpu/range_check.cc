#include "gpu/range_check.h"

#include "core/arithmetic.h"
#include "core/fail.h"
#include "core/out_of_range.h"
#include "kernels/find_excess.h"

namespace lockstep::gpu {

namespace finder = kernels::find_excess;

RangeCheck::RangeCheck(Resources& resources, const Format& format, int planes)
    : format_(format),
      planes_(planes),
      kernel_(resources.kernel(finder::kSet)),
      found_(resources.results(2 * sizeof(uint32_t))) {}

void RangeCheck::encode(const PictureView& picture, bool is_reference, Encoder& encoder) const {
  const Address found = encoder.address(found_) + (is_reference ? 0 : sizeof(uint32_t));
  for (int plane = 0; plane < planes_; ++plane) {
    const int width = format_.plane_width(plane);
    const int height = format_.plane_height(plane);
    const Groups groups{divide_up(width, finder::kSamplesPerThread * finder::kThreadsAcross),
                        divide_up(height, finder::kThreadsDown * finder::kRowsPerThread)};
    const PlaneView& view = picture.at(plane);
    encoder.dispatch(0, kernel_, groups,
                     finder::Params{view.data, found, view.pitch, width, height, format_.depth});
  }
}

void RangeCheck::throw_if_found(const Results& results, uint32_t frame) const {
  const std::span found = results.read<uint32_t>(found_);
  if (found[0] == 0 && found[1] == 0) return;
  fail("frame {}: the {} picture has a sample above the {}-bit maximum; {}", frame,
       found[0] != 0 ? "reference" : "distorted", format_.depth, kOutOfRangeRemedy);
}

}  // namespace lockstep::gpu
