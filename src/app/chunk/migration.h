// Every released format of chunks stays readable. Any change to what a chunk stores, including the layout of
// a measure's sums, needs a new version and a step here. tests/stored has a chunk of each format.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "app/chunk/chunk.h"

namespace lockstep::chunk {

inline constexpr int kOldestFormatVersion = 2;
inline constexpr int kFormatVersion = 6;

// Converts the content of a chunk from `format` to the current format, except for its sums.
nlohmann::json migrate(nlohmann::json chunk, int format);

// Converts a track's sums from `format` to the current layout. The chunk must have been through migrate().
void migrate_sums(Track& track, int format);

}  // namespace lockstep::chunk
