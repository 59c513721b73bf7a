#include "chunk/files.h"

#include <fcntl.h>

#include <array>
#include <filesystem>
#include <random>

#include "input/descriptor.h"

namespace lockstep::chunk {
namespace {

namespace fs = std::filesystem;
using input::Descriptor;
using input::fail_with_errno;

constexpr std::string_view kWriting = "write the chunk";

}  // namespace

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

void check_replaceable(const std::string& path) {
  if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path))) {
    fail("cannot {} \"{}\": a chunk must be a regular file", kWriting, path);
  }
}

void save(const Chunk& chunk, const std::string& path) {
  check_replaceable(path);
  const std::string encoded = encode(chunk);
  const fs::path place = fs::weakly_canonical(fs::absolute(path));
  // Hidden, so that a pattern such as part* never takes in what a killed process left.
  std::random_device random;
  const fs::path temporary = place.parent_path() / fmt::format(".vmaf-{:08x}{:08x}", random(), random());
  const Descriptor file(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (file.get() < 0) fail_with_errno(kWriting, path);
  try {
    for (std::string_view bytes = encoded; !bytes.empty();) {
      const ssize_t count = ::write(file.get(), bytes.data(), bytes.size());
      if (count < 0) fail_with_errno(kWriting, path);
      bytes.remove_prefix(count);
    }
    if (::fsync(file.get()) != 0 || ::rename(temporary.c_str(), place.c_str()) != 0)
      fail_with_errno(kWriting, path);
  } catch (...) {
    ::unlink(temporary.c_str());
    throw;
  }
}

}  // namespace lockstep::chunk
