// Measures how well a part of one picture fits a part of another.
#pragma once

#include <span>
#include <string_view>

#include "lockstep/picture.h"
#include "video/read/source_info.h"

namespace lockstep::video {

// Two pictures on the host, which may differ in size and depth.
struct PicturePair {
  Picture reference;
  Picture distorted;

  explicit operator bool() const { return reference && distorted; }
};

// What was done to the reference: first transposed, then mirrored.
struct Orientation {
  bool transposed = false;
  bool mirrored = false;
  bool upside_down = false;

  // As in "turned by 180 degrees".
  std::string_view describe() const;

  // FFmpeg's filters that undo it.
  std::string_view cure() const;

  bool operator==(const Orientation&) const = default;
};

// The windows that show the same.
struct Geometry {
  Window reference;
  Window distorted;
  Orientation orientation;

  bool scaled() const { return reference.size() != distorted.size(); }
  bool operator==(const Geometry&) const = default;
};

// One less the correlation of the luma's gradients: 0 for equal pictures, and 1 for unrelated ones. Unlike
// the samples themselves, gradients give no weight to bars, gain or a large flat area.
struct Misfit {
  double fine = 1;    // Between neighbouring samples. It tells one sample's shift.
  double coarse = 1;  // Over a fiftieth of the window. A poor encode keeps it low.

  double total() const { return fine + coarse; }
};

// It looks at that many scattered points, or fewer in a small window.
Misfit misfit(const PicturePair& pair, const Geometry& geometry, int points);

// The mean of the totals.
double mean_misfit(std::span<const PicturePair> pairs, const Geometry& geometry, int points);

inline Window whole(const Picture& picture) {
  return {0, 0, picture.format().width, picture.format().height};
}

// Whether the picture has too little in it to fit anything.
bool is_flat(const Picture& picture);

// The picture without its black bars.
Window active_area(const Picture& picture);

// As an 8-bit level.
inline float luma_at(const Picture& picture, int x, int y) {
  const int depth = picture.format().depth;
  if (depth == 8) return picture.plane(0).row<uint8_t>(y)[x];
  return static_cast<float>(picture.plane(0).row<uint16_t>(y)[x]) / static_cast<float>(1 << (depth - 8));
}

}  // namespace lockstep::video
