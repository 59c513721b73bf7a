// Reading chunks from disk.
#pragma once

#include <string>

#include "app/chunk/chunk.h"

namespace lockstep::chunk {

// Throws an Error that names the file.
Chunk load(const std::string& path);

// All of a file, or only its first block unless that starts with `signature`: a film is no chunk, and too
// large to read.
std::string read_file(const std::string& path, std::string_view signature = "");

}  // namespace lockstep::chunk
