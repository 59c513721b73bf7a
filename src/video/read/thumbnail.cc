#include "video/read/thumbnail.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace lockstep::video {
namespace {

constexpr int kSamplesPerValue = 8;  // neighbouring samples that make one value

template <class Sample>
void sample_row(const Format& format, const Sample* samples, int16_t* values) {
  if (format.width < kSamplesPerValue) return;
  for (int column = 0; column < kThumbnailColumns; ++column) {
    const Sample* run =
        samples + (2 * column + 1) * (format.width - kSamplesPerValue) / (2 * kThumbnailColumns);
    values[column] =
        static_cast<int16_t>(std::accumulate(run, run + kSamplesPerValue, 0) >> (format.depth - 8));
  }
}

template <class RowOf>
Thumbnail sample(const Format& format, const Plane& plane, RowOf row_of) {
  Thumbnail values{};
  for (int row = 0; row < kThumbnailRows; ++row) {
    int16_t* out = &values.at(size_t{kThumbnailColumns} * row);
    if (format.depth > 8) {
      sample_row(format, plane.row<uint16_t>(row_of(row)), out);
    } else {
      sample_row(format, plane.row<uint8_t>(row_of(row)), out);
    }
  }
  // In a fade, a video that is merely brighter would otherwise look late or early.
  const auto mean = std::accumulate(values.begin(), values.end(), 0) / std::ssize(values);
  for (int16_t& value : values) value = static_cast<int16_t>(value - mean);
  return values;
}

}  // namespace

Thumbnail make_thumbnail(const Picture& picture) {
  return sample(picture.format(), picture.plane(0),
                [&](int row) { return thumbnail_row(picture.format(), row); });
}

Thumbnail make_thumbnail(const Format& format, const Plane& rows) {
  return sample(format, rows, [](int row) { return row; });
}

int distance(const Thumbnail& one, const Thumbnail& other) {
  int sum = 0;
  for (size_t i = 0; i < one.size(); ++i) {
    sum += static_cast<int16_t>(std::max(one[i], other[i]) - std::min(one[i], other[i]));
  }
  return sum;
}

}  // namespace lockstep::video
