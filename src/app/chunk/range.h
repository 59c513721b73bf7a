// A range says which frames a chunk scores.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace lockstep::chunk {

// Frames are numbered as in the log of a whole run.
struct Range {
  uint32_t first = 0;
  // The end is exclusive, and may lie past the clip's end. Without it, the range goes to the clip's end.
  std::optional<uint32_t> end;

  // Parses "FIRST:END", where either number may be left out. Throws an Error for anything else.
  static Range parse(std::string_view text);

  // Throws an Error if the range is empty.
  void check() const;
};

}  // namespace lockstep::chunk
