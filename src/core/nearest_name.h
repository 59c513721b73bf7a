// Suggestions for mistyped names.
#pragma once

#include <span>
#include <string_view>

namespace lockstep {

// How many letters must be added, dropped or replaced to make one of the other.
size_t edit_distance(std::string_view a, std::string_view b);

// The known name with the least edit distance; empty if there are none.
std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> known);

}  // namespace lockstep
