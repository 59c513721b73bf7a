// Text as users type it.
#pragma once

#include <algorithm>
#include <string_view>

namespace lockstep {

// Strips blanks from both ends, including the carriage return that a script saved on Windows leaves.
inline std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

}  // namespace lockstep
