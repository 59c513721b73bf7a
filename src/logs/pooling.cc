#include <algorithm>

#include "core/fail.h"
#include "lockstep/report.h"

namespace lockstep {

void FrameRange::check() const {
  if (first > last) fail("the range of frames {} to {} runs backwards", first, last);
  if (first_kept() > last)
    fail("subsampling by {} keeps none of the frames {} to {}", subsample, first, last);
}

Statistics pool(const Column& column, const FrameRange& range) {
  range.check();
  Statistics result;
  double sum = 0;
  double reciprocals = 0;
  double count = 0;
  range.for_each([&](uint32_t frame) {
    const std::optional<double> value = column.get(frame);
    if (!value) fail("{} has no score for frame {}", column.name(), frame);
    result.min = count == 0 ? *value : std::min(result.min, *value);
    result.max = count == 0 ? *value : std::max(result.max, *value);
    sum += *value;
    reciprocals += 1 / (*value + 1);
    ++count;
  });
  result.mean = sum / count;
  result.harmonic_mean = count / reciprocals - 1;
  return result;
}

}  // namespace lockstep
