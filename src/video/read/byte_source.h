// The bytes of a file or a pipe, read from front to back.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/os/file.h"
#include "lockstep/error.h"

namespace lockstep::video {

// Every call gives fewer bytes than asked for only at the end, and throws if the system refuses.
class ByteSource {
 public:
  explicit ByteSource(std::string path) : path_(std::move(path)) {}
  virtual ~ByteSource() = default;

  const std::string& path() const { return path_; }

  // The next bytes, without consuming them. Valid until the next call.
  virtual std::string_view peek(size_t count) = 0;
  virtual uint64_t skip(uint64_t count) = 0;

  // Fills the pieces in order, and may change them.
  uint64_t read(std::span<os::Piece> pieces);

  // Known for regular files only.
  virtual std::optional<uint64_t> remaining() const { return std::nullopt; }

  // A second cursor at the same place, for use on another thread. Null for a pipe.
  virtual std::unique_ptr<ByteSource> fork() const { return nullptr; }

  // For the bytes of a playlist or an image sequence: the file that holds a position, and where it starts.
  struct Segment {
    std::string path;
    uint64_t start = 0;
  };
  virtual std::optional<Segment> segment_at(uint64_t /*position*/) const { return std::nullopt; }

 private:
  // At least one byte, or none at the end.
  virtual size_t read_some(std::span<const os::Piece> pieces) = 0;

  std::string path_;
};

bool names_standard_input(std::string_view path);

// Throws unless it is a regular file.
std::unique_ptr<ByteSource> open_file(const std::string& path);

// Opens the inputs of one run without waiting for any writer. Use their pipes from one thread.
std::vector<std::unique_ptr<ByteSource>> open_byte_sources(std::span<const std::string> paths,
                                                           const WarningSink& report);

}  // namespace lockstep::video
