// Measures how well a part of one picture fits a part of another.
#pragma once

#include <span>
#include <string_view>

#include "lockstep/picture.h"
#include "video/read/source_info.h"

namespace lockstep::video {

// Holds two pictures in host memory, which may differ in size and depth.
struct PicturePair {
  Picture reference;
  Picture distorted;

  explicit operator bool() const { return reference && distorted; }
};

// Describes how the reference was turned to give the distorted picture: first transposed, then flipped.
struct Orientation {
  bool transposed = false;
  bool mirrored = false;
  bool upside_down = false;

  // Returns a text such as "turned by 180 degrees".
  std::string_view describe() const;

  // Returns the FFmpeg filters that turn the distorted picture back.
  std::string_view undoing_filters() const;

  bool operator==(const Orientation&) const = default;
};

// A geometry names the window of each picture in which both show the same content.
struct Geometry {
  Window reference;
  Window distorted;
  Orientation orientation;

  bool scaled() const { return reference.size() != distorted.size(); }
  bool operator==(const Geometry&) const = default;
};

// A misfit is 1 minus the correlation of the luma gradients: 0 for equal pictures, and 1 for unrelated ones.
// Unlike the samples themselves, gradients give no weight to bars, gain or a large flat area.
struct Misfit {
  // The fine gradients are between neighbouring samples, and reveal a displacement by one sample.
  double fine = 1;
  // The coarse gradients span a fiftieth of the window, so they still agree in a poor encode.
  double coarse = 1;

  double total() const { return fine + coarse; }
};

// Measures the misfit at `points` scattered positions, or at fewer in a small window.
Misfit misfit(const PicturePair& pair, const Geometry& geometry, int points);

// Returns the mean of Misfit::total() over the pairs.
double mean_misfit(std::span<const PicturePair> pairs, const Geometry& geometry, int points);

inline Window whole(const Picture& picture) {
  return {0, 0, picture.format().width, picture.format().height};
}

// True if the picture has too little contrast to be matched with another.
bool is_flat(const Picture& picture);

// Returns the window that is left without the picture's black bars.
Window active_area(const Picture& picture);

// Returns a luma sample scaled to 8-bit levels.
inline float luma_at(const Picture& picture, int x, int y) {
  const int depth = picture.format().depth;
  if (depth == 8) return picture.plane(0).row<uint8_t>(y)[x];
  return static_cast<float>(picture.plane(0).row<uint16_t>(y)[x]) / static_cast<float>(1 << (depth - 8));
}

}  // namespace lockstep::video
