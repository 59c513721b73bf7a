// Suggestions for mistyped names.
#pragma once

#include <span>
#include <string_view>

namespace lockstep {

// Returns how many letters must be added, dropped or replaced to turn one word into the other.
size_t edit_distance(std::string_view a, std::string_view b);

// Returns the known name that is most like the typed one, or an empty string if `known` is empty.
std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> known);

}  // namespace lockstep
