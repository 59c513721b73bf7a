// Reading what people type.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lockstep {

// Only ASCII letters change, whatever the locale.
std::string lower_case(std::string_view text);

// Returns the end of a file's name from its last dot on, in lower case, or an empty string if it has no dot.
std::string extension_of(std::string_view path);

// Takes true, 1, yes and on, and their opposites, in any case.
std::optional<bool> parse_switch(std::string_view text);

}  // namespace lockstep
