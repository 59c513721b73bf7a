// Draws heat maps as PNG files, for --maps.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "app/report/footage.h"

namespace lockstep::report {

// Each call gets one file, with the frame and the kind of its map.
using MapWriter =
    std::function<void(const video::PairChoice& pair, std::string_view kind, const std::string& png)>;

// Draws the maps of the requested frames or, if there are none, of the main score's worst moments. Returns
// how many of those frames could not be read.
size_t draw_map_pictures(const Results& results, const Footage& footage, const MapWriter& write);

}  // namespace lockstep::report
