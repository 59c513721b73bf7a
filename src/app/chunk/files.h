// Reads chunks from disk.
#pragma once

#include <string>

#include "app/chunk/chunk.h"

namespace lockstep::chunk {

// Throws an Error that names the file.
Chunk load(const std::string& path);

}  // namespace lockstep::chunk
