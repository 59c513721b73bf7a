#include "app/chunk/files.h"

#include <fcntl.h>

#include <array>

#include "core/os/descriptor.h"

namespace lockstep::chunk {

std::string read_file(const std::string& path, std::string_view signature) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) fail_with_errno("open", path);
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (const ssize_t count = ::read(file.get(), block.data(), block.size())) {
    if (count < 0) fail_with_errno("read", path);
    bytes.append(block.data(), count);
    if (bytes.size() >= signature.size() && !bytes.starts_with(signature)) break;
  }
  return bytes;
}

Chunk load(const std::string& path) { return decode(read_file(path, kSignature), path); }

}  // namespace lockstep::chunk
