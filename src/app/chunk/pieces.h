// Puts the chunks' tracks of one rendition in order, and checks that they have each of its frames exactly
// once.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/chunk/chunk.h"

namespace lockstep::chunk {

struct Part {
  // Messages call the chunk by this name.
  std::string name;
  Chunk chunk;
};

// A piece is the run of a track's frames that the merge uses.
struct Piece {
  const Part* part;
  const Track* track;
  // This is the number in the whole clip of the track's first frame.
  uint64_t first = 0;
  // This many of the track's first frames are left out, since the previous piece has them.
  uint32_t offset = 0;
  uint32_t frames = 0;
};

struct Pieces {
  std::vector<Piece> pieces;
  // This is the match of the whole clip, or null if a chunk is of a format that has none.
  std::optional<video::Match> match;
};

// The parts must be sorted by their ranges. Throws an Error that names a part if frames are missing or
// repeated, or if the parts have paired them differently.
Pieces arrange(std::span<const Part> parts, size_t rendition, int lead_in);

}  // namespace lockstep::chunk
