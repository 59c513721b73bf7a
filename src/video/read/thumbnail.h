// A few hundred luma values that tell one frame from its neighbours.
#pragma once

#include <array>
#include <cstdint>

#include "lockstep/picture.h"

namespace lockstep::video {

constexpr int kThumbnailRows = 16;
constexpr int kThumbnailColumns = 32;

// In eighths of an 8-bit level, less their mean.
using Thumbnail = std::array<int16_t, size_t{kThumbnailRows} * kThumbnailColumns>;

// The only luma rows that a thumbnail reads.
inline int thumbnail_row(const Format& format, int row) {
  return (2 * row + 1) * format.height / (2 * kThumbnailRows);
}

Thumbnail make_thumbnail(const Picture& picture);

// `rows` holds just the thumbnail's rows.
Thumbnail make_thumbnail(const Format& format, const Plane& rows);

// The sum of absolute differences.
int distance(const Thumbnail& one, const Thumbnail& other);

}  // namespace lockstep::video
