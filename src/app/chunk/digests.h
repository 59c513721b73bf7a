// Digests that tell damage and foreign input. Each is XXH3's 64 bits in hexadecimal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "lockstep/picture.h"

namespace lockstep::chunk {

inline constexpr size_t kDigestLength = 16;

std::string digest_of(std::string_view bytes);

// Of the size and of 64 evenly spread blocks, so that a chunk need not read a whole film. Empty unless the
// path names a regular file, or a variant of a playlist.
std::string digest_of_file(const std::string& video);

// Of the luma of both pictures, wherever they lie.
std::string digest_of_pair(const Picture& reference, const Picture& distorted);

}  // namespace lockstep::chunk
