// The text of an exception.
#pragma once

#include <string>

namespace lockstep {

// what() ends at a NUL, so one that a message quotes from a file would cut off the cause.
inline std::string spell_nuls(std::string message) {
  for (size_t at = message.find('\0'); at != std::string::npos; at = message.find('\0', at))
    message.replace(at, 1, "\\x00");
  return message;
}

}  // namespace lockstep
