// Reads a small file whole.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace lockstep {

// Stops reading soon after `most_bytes`, since a pipe or a device has no size to check first. The caller must
// refuse a longer result. An Error gives the reason, but not the path.
std::string read_file_up_to(const std::filesystem::path& path, size_t most_bytes);

}  // namespace lockstep
