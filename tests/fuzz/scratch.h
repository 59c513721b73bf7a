// What the programs share that serve several parsers, or whose parsers read files.
#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "app/search/temporary.h"

namespace lockstep::fuzz {

// Removes the first byte, which chooses a parser or a setting. An empty input gives 0.
inline unsigned char take_byte(std::string_view& bytes) {
  if (bytes.empty()) return 0;
  const char byte = bytes.front();
  bytes.remove_prefix(1);
  return byte;
}

// Removes the bytes up to a separator, or all of them if there is none.
inline std::string_view take_part(std::string_view& bytes, std::string_view separator) {
  const std::string_view part = bytes.substr(0, bytes.find(separator));
  bytes.remove_prefix(std::min(part.size() + separator.size(), bytes.size()));
  return part;
}

// This divides an input into several files or packets.
inline constexpr std::string_view kNextPart = "<next>";

// While one exists, the process works in a private folder. Files thus have bare names, as users often type.
class InScratchFolder {
 public:
  InScratchFolder() {
    static const search::TemporaryPath folder = search::TemporaryPath::folder();
    std::filesystem::current_path(folder.path());
  }
  ~InScratchFolder() {
    std::error_code ignored;
    std::filesystem::current_path(before_, ignored);
  }
  InScratchFolder(const InScratchFolder&) = delete;
  InScratchFolder& operator=(const InScratchFolder&) = delete;

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

// The name must never come from the input. A new file is made, since truncating one makes some file systems
// wait for the disk.
inline std::string write_file(const std::string& name, std::string_view bytes) {
  std::filesystem::remove(name);
  std::ofstream(name, std::ios::binary) << bytes;
  return name;
}

}  // namespace lockstep::fuzz
