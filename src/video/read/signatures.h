// What the first bytes and the name of a file say about its kind.
#pragma once

#include <cstddef>
#include <string_view>

#include "video/read/byte_source.h"

namespace lockstep::video {

inline constexpr size_t kSignatureBytes = 16;
inline constexpr char kTransportSyncByte = 0x47;
inline constexpr size_t kTransportPacketBytes = 188;

// The name of a container or image format whose signature raw video does not imitate; empty if there is none.
// It consumes nothing.
std::string_view container_of(ByteSource& bytes);

// Whether it starts as a bare compressed stream or a JPEG does. A few bytes of raw video can do so too.
bool may_be_bare_stream(std::string_view start);

// Whether it starts as an HLS playlist or FFmpeg's list of files does.
bool lists_files(std::string_view start);

bool has_raw_extension(std::string_view path);
bool has_compressed_extension(std::string_view path);

}  // namespace lockstep::video
