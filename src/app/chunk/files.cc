#include "app/chunk/files.h"

#include <array>

#include "core/os/file.h"
#include "core/os/system_error.h"

namespace lockstep::chunk {
namespace {

// Stops after the first block unless the file starts like a chunk. A video that is named by mistake would be
// too large to read.
std::string read_chunk_file(const std::string& path) {
  const os::Stream file = os::open_stream(path, os::StreamMode::kRead);
  if (!file) fail_with_errno("open", path);
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (std::feof(file.get()) == 0) {
    const size_t count = std::fread(block.data(), 1, block.size(), file.get());
    if (std::ferror(file.get()) != 0) fail_with_errno("read", path);
    bytes.append(block.data(), count);
    if (bytes.size() >= kSignature.size() && !bytes.starts_with(kSignature)) break;
  }
  return bytes;
}

}  // namespace

Chunk load(const std::string& path) { return decode(read_chunk_file(path), path); }

}  // namespace lockstep::chunk
