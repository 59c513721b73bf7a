#include "gpu/range_check.h"

#include "core/arithmetic.h"
#include "core/excess.h"
#include "core/fail.h"
#include "kernels/find_excess.h"

namespace lockstep::gpu {

namespace excess = kernels::find_excess;

RangeCheck::RangeCheck(Resources& resources, const Format& format, int planes)
    : format_(format),
      planes_(planes),
      kernel_(resources.kernel(excess::kSet)),
      found_(resources.results(2 * sizeof(uint32_t))) {}

void RangeCheck::encode(const PictureView& picture, bool is_reference, Encoder& encoder) const {
  const Address found = encoder.address(found_) + (is_reference ? 0 : sizeof(uint32_t));
  for (int plane = 0; plane < planes_; ++plane) {
    const int width = format_.plane_width(plane);
    const int height = format_.plane_height(plane);
    const Groups groups{divide_up(width, excess::kSamplesPerThread * excess::kThreadsAcross),
                        divide_up(height, excess::kThreadsDown * excess::kRowsPerThread)};
    const PlaneView& view = picture.at(plane);
    encoder.dispatch(0, kernel_, groups,
                     excess::Params{view.data, found, view.pitch, width, height, format_.depth});
  }
}

void RangeCheck::judge(const Results& results, uint32_t frame) const {
  const std::span found = results.read<uint32_t>(found_);
  if (found[0] == 0 && found[1] == 0) return;
  fail("frame {}: the {} picture has a sample above the {}-bit maximum; {}", frame,
       found[0] != 0 ? "reference" : "distorted", format_.depth, kExcessRemedy);
}

}  // namespace lockstep::gpu
