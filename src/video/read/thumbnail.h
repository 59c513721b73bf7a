// A few hundred means of a picture, by which frames are told apart and colours are compared.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "lockstep/picture.h"

namespace lockstep::video {

inline constexpr int kThumbnailColumns = 32;
inline constexpr int kThumbnailRows = 16;
inline constexpr int kThumbnailCells = kThumbnailColumns * kThumbnailRows;

// The mean of each cell of a plane, as an 8-bit level.
using Thumbnail = std::array<uint8_t, kThumbnailCells>;

// Cb and Cr.
using ChromaThumbnails = std::array<Thumbnail, 2>;

// All three of one picture.
struct ColourSample {
  const Thumbnail& luma;
  const ChromaThumbnails& chroma;
};

// Evenly spaced rows of a plane.
struct SampledRows {
  int first = 0;
  int step = 1;
  int count = 0;
};

// The rows that a thumbnail reads. A large picture has only some of them read, since reading all would cost
// as much as a GPU takes to score it.
SampledRows thumbnail_rows(const Format& format, int plane);

// `rows` holds just those rows of the plane, in host memory.
Thumbnail thumbnail_of_rows(const Format& format, int plane, const Plane& rows);

// The picture must lie on the host and have that plane. A grey picture's chroma is neutral.
Thumbnail make_thumbnail(const Picture& picture, int plane);

// Null if the picture, which must lie on the host, leaves its chroma out.
std::shared_ptr<const ChromaThumbnails> make_chroma_thumbnails(const Picture& picture);

}  // namespace lockstep::video
