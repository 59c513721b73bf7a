// Finds the place in a frame that a reader should look at.
#pragma once

#include <optional>

#include "core/grid.h"
#include "lockstep/picture.h"
#include "video/read/source_info.h"

namespace lockstep::report {

// Every member is measured on a smoothed map, so that a single cell decides nothing.
struct HotSpot {
  float peak = 0;
  // The fault is noticeable in this share of the frame.
  float share = 0;
  // This window encloses the worst patch, and is null if nothing is noticeable.
  std::optional<video::Window> region;

  // These are the coordinates of the worst patch's peak, in the frame's samples.
  int x = 0;
  int y = 0;
};

// `frame` is the size of the frame that the map's cells cover.
HotSpot find_hot_spot(const Grid<float>& map, float noticeable, const video::Size& frame);

// Returns the window, of at most that size, in which the luma of two pictures in host memory differs most.
video::Window most_different(const Picture& one, const Picture& other, const video::Size& size);

}  // namespace lockstep::report
