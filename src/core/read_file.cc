#include "core/read_file.h"

#include <cerrno>
#include <fstream>

#include "core/fail.h"

namespace lockstep {

std::string read_file_up_to(const std::filesystem::path& path, size_t most_bytes) {
  constexpr size_t kBlock = size_t{1} << 16;
  std::ifstream file(path, std::ios::binary);
  std::string text;
  while (file && text.size() <= most_bytes) {
    const size_t size = text.size();
    text.resize(size + kBlock);
    file.read(&text[size], kBlock);
    text.resize(size + file.gcount());
  }
  if (!file && !file.eof()) fail("cannot be read: {}", std::generic_category().message(errno));
  return text;
}

}  // namespace lockstep
