// These digests detect damaged chunks and changed inputs. Each is XXH3's 64 bits in hexadecimal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "lockstep/picture.h"

namespace lockstep::chunk {

inline constexpr size_t kDigestLength = 16;

std::string digest_of(std::string_view bytes);

// Digests the file's size and 64 evenly spread blocks, so that a chunk need not read a whole film. Returns
// nothing unless the path names a regular file, or a variant of a playlist.
std::string digest_of_file(const std::string& video);

// Digests the luma of both pictures, which may be on a GPU.
std::string digest_of_pair(const Picture& reference, const Picture& distorted);

}  // namespace lockstep::chunk
