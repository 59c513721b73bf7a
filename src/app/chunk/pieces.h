// Puts the chunks' shares of one rendition in order, and checks that they have each of its frames once.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/chunk/chunk.h"

namespace lockstep::chunk {

struct Part {
  std::string name;  // for messages
  Chunk chunk;
};

// Consecutive frames of a track.
struct Piece {
  const Part* part;
  const Track* track;
  uint64_t first = 0;   // The number in the clip of the first of them.
  uint32_t offset = 0;  // Its place in the track.
  uint32_t frames = 0;
};

struct Pieces {
  std::vector<Piece> pieces;
  std::optional<video::Match> match;  // Of the clip; null if a chunk is of a format that has none.
};

// The parts are sorted by their ranges. Throws an Error that names a part if frames are missing or repeated,
// or if the parts have paired them differently.
Pieces arrange(std::span<const Part> parts, size_t rendition, int lead_in);

}  // namespace lockstep::chunk
