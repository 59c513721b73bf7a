// Recognises the kind of a file by its first bytes and its name.
#pragma once

#include <cstddef>
#include <string_view>

#include "video/read/byte_source.h"

namespace lockstep::video {

inline constexpr size_t kSignatureBytes = 16;
inline constexpr char kTransportSyncByte = 0x47;
inline constexpr size_t kTransportPacketBytes = 188;

// Returns the name of the container or image format, or nothing unless the signature is one that raw video
// would not have by chance. No bytes are consumed.
std::string_view container_of(ByteSource& bytes);

// True if the bytes start like a bare compressed stream or a JPEG. Raw video can start that way by chance.
bool may_be_bare_stream(std::string_view start);

// True if the bytes start like an HLS or DASH playlist, or like FFmpeg's list of files.
bool lists_files(std::string_view start);

bool has_raw_extension(std::string_view path);
bool has_compressed_extension(std::string_view path);

}  // namespace lockstep::video
