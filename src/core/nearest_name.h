// Suggestions for mistyped names.
#pragma once

#include <span>
#include <string_view>

namespace lockstep {

// The known name with the least edit distance; empty if there are none.
std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> known);

}  // namespace lockstep
