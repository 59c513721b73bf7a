// A thumbnail reduces a picture to a few hundred means, which are enough to tell frames apart and to compare
// colours.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "lockstep/picture.h"

namespace lockstep::video {

inline constexpr int kThumbnailColumns = 32;
inline constexpr int kThumbnailRows = 16;
inline constexpr int kThumbnailCells = kThumbnailColumns * kThumbnailRows;

// Each element is the mean of one cell of a plane, as an 8-bit level.
using Thumbnail = std::array<uint8_t, kThumbnailCells>;

// The order is Cb, Cr.
using ChromaThumbnails = std::array<Thumbnail, 2>;

// Refers to the thumbnails of all three planes of one picture.
struct ColourSample {
  const Thumbnail& luma;
  const ChromaThumbnails& chroma;
};

// Selects evenly spaced rows of a plane.
struct SampledRows {
  int first = 0;
  int step = 1;
  int count = 0;
};

// Returns the rows that a thumbnail is made from. Only some rows of a large picture are read, since reading
// all would take as long as a GPU takes to score it.
SampledRows thumbnail_rows(const Format& format, int plane);

// `rows` must hold only the rows that thumbnail_rows() selects, in host memory.
Thumbnail thumbnail_of_rows(const Format& format, int plane, const Plane& rows);

// The picture must be in host memory, with the samples of that plane. A grey picture gives neutral chroma.
Thumbnail make_thumbnail(const Picture& picture, int plane);

// The picture must be in host memory. Returns null if its chroma was not read.
std::shared_ptr<const ChromaThumbnails> make_chroma_thumbnails(const Picture& picture);

}  // namespace lockstep::video
