// Declares the reader of each kind of playlist.
#pragma once

#include <string>
#include <vector>

#include "video/playlist/folder.h"
#include "video/playlist/playlist.h"

namespace lockstep::playlist {

inline constexpr size_t kMaxVariants = 64;
// This limit applies to each variant.
inline constexpr size_t kMaxSegments = 250'000;

// HLS is defined by RFC 8216.
std::vector<Variant> read_hls(const std::string& path, Folder& folder);

// DASH is defined by ISO/IEC 23009-1.
std::vector<Variant> read_dash(const std::string& path, Folder& folder);

// True if the file's name contains %d or %0Nd.
bool is_image_pattern(const std::string& path);

// Each image is a period of its own.
Variant read_image_sequence(const std::string& pattern);

}  // namespace lockstep::playlist
