// Every released format of chunks stays readable. A change to what a chunk stores, the layout of any
// measure's sums included, needs a new version and a step here. tests/stored has a chunk of each.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "app/chunk/chunk.h"

namespace lockstep::chunk {

inline constexpr int kOldestFormatVersion = 2;
inline constexpr int kFormatVersion = 6;

// The content of a chunk of that format, as the present one has it.
nlohmann::json migrate(nlohmann::json chunk, int format);

// The same for the sums of a track that has come through that.
void migrate_sums(Track& track, int format);

}  // namespace lockstep::chunk
