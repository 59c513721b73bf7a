// Reads chunks from disk.
#pragma once

#include <string>

#include "app/chunk/chunk.h"

namespace lockstep::chunk {

// Throws an Error that names the file.
Chunk load(const std::string& path);

// Returns the whole file, or only its first block if that does not start with `signature`. A video that is
// named by mistake would be too large to read.
std::string read_file(const std::string& path, std::string_view signature = "");

}  // namespace lockstep::chunk
