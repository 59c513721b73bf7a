// Chunks on disk.
#pragma once

#include <string>

#include "chunk/chunk.h"

namespace lockstep::chunk {

// Throws an Error that names the file.
Chunk load(const std::string& path);

// Whatever happens, even to the machine, the path has either its old content or the whole chunk.
void save(const Chunk& chunk, const std::string& path);

// Throws if the path names something other than a regular file.
void check_replaceable(const std::string& path);

// All of a file, or only its first block unless that starts with `signature`: a film is no chunk, and too
// large to read.
std::string read_file(const std::string& path, std::string_view signature = "");

}  // namespace lockstep::chunk
