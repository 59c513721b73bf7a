// What the files of this folder share.
#pragma once

#include <sys/uio.h>
#include <unistd.h>

#include <span>
#include <vector>

#include "core/os/file.h"

namespace lockstep::os {

struct File::Native {
  explicit Native(int number) : descriptor(number) {}
  ~Native() { ::close(descriptor); }
  Native(const Native&) = delete;
  Native& operator=(const Native&) = delete;

  int descriptor;
};

std::optional<FileStatus> status_of_descriptor(int descriptor);

inline std::vector<iovec> to_iovecs(std::span<const Piece> pieces) {
  std::vector<iovec> all;
  all.reserve(pieces.size());
  for (const Piece& piece : pieces) all.push_back({piece.data, piece.size});
  return all;
}

// Converts the result of a read or a write into a count of bytes, or nothing if the call failed.
inline std::optional<size_t> count_unless_failed(ssize_t result) {
  return result >= 0 ? std::optional<size_t>(result) : std::nullopt;
}

}  // namespace lockstep::os
