// The frames of a chunk.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace lockstep::chunk {

// Frames are numbered as in the log of a whole run.
struct Range {
  uint32_t first = 0;
  std::optional<uint32_t> end;  // not included. It may lie past the clip's end, as it does if absent

  // "FIRST:END", either of which may be left out. Else an Error.
  static Range parse(std::string_view text);

  // Throws an Error if it has no frame.
  void check() const;
};

}  // namespace lockstep::chunk
