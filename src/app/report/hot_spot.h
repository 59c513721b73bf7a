// Finds the place in a frame that a reader should look at.
#pragma once

#include <optional>

#include "core/grid.h"
#include "lockstep/picture.h"
#include "video/read/source_info.h"

namespace lockstep::report {

// All of it goes by the means of a few cells, so that a speck decides nothing.
struct HotSpot {
  float peak = 0;
  float share = 0;                      // Of the frame, where the fault is noticeable.
  std::optional<video::Window> region;  // Around the worst patch, if that is noticeable.

  // The worst place of that patch.
  int x = 0;
  int y = 0;
};

// The cells of the map cover a frame of that size.
HotSpot find_hot_spot(const Grid<float>& map, float noticeable, const video::Size& frame);

// The window, of at most that size, in which the luma of two host pictures differs most.
video::Window most_different(const Picture& one, const Picture& other, const video::Size& size);

}  // namespace lockstep::report
