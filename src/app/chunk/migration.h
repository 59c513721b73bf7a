// Every released format of chunks stays readable. A change to what a chunk stores, the layout of any
// measure's sums included, needs a new version and a step here. tests/stored has a chunk of each.
#pragma once

#include <nlohmann/json_fwd.hpp>

namespace lockstep::chunk {

inline constexpr int kOldestFormatVersion = 2;
inline constexpr int kFormatVersion = 4;

// The content of a chunk of that format, as the present one has it.
nlohmann::json migrate(nlohmann::json chunk, int format);

}  // namespace lockstep::chunk
