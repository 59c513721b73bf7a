// Draws the metrics' heat maps of a frame, and finds the worst place in each.
#pragma once

#include <string_view>
#include <vector>

#include "app/job/rendition.h"
#include "app/report/hot_spot.h"
#include "app/report/image.h"
#include "metrics/heat_map.h"
#include "video/pair/scattered_pairs.h"

namespace lockstep::report {

struct DrawnMap {
  std::string_view metric;
  const MapLegend* legend;
  Grid<float> cells;
  HotSpot spot;
  // If true, the run has computed this metric.
  bool scored = false;
};

// Draws the maps of lost detail, lost information and banding whatever was scored, and the map of any other
// metric that ran. A metric that refuses the frame's size has no map.
std::vector<DrawnMap> draw_maps(const job::Rendition& rendition, const video::PicturePair& pair);

// Returns an image with one grey pixel for each cell, in which white is the legend's full value.
Image map_levels(const DrawnMap& map);

// Returns the map in colour over a grey copy of the frame.
Image map_over_frame(const DrawnMap& map, Image frame);

}  // namespace lockstep::report
