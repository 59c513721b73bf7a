// Reads the bytes of a file or a pipe from front to back.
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

// A call returns fewer bytes than were asked for only at the end of the input. It throws if the system
// reports an error.
class ByteSource {
 public:
  explicit ByteSource(std::string path) : path_(std::move(path)) {}
  virtual ~ByteSource() = default;

  const std::string& path() const { return path_; }

  // Returns the next bytes without consuming them. They are valid until the next call.
  virtual std::string_view peek(size_t count) = 0;
  virtual uint64_t skip(uint64_t count) = 0;

  // Fills the pieces in order and returns the number of bytes read. The pieces themselves may be modified.
  uint64_t read(std::span<os::Piece> pieces);

  // Returns the number of bytes left, or null for a pipe.
  virtual std::optional<uint64_t> remaining() const { return std::nullopt; }

  // Returns an independent cursor at the same position, which another thread may use. Returns null for a
  // pipe.
  virtual std::unique_ptr<ByteSource> fork() const { return nullptr; }

  // For a playlist or an image sequence, segment_at() returns the file that holds a position, and the
  // position at which that file starts.
  struct Segment {
    std::string path;
    uint64_t start = 0;
  };
  virtual std::optional<Segment> segment_at(uint64_t /*position*/) const { return std::nullopt; }

 private:
  // Reads at least one byte, unless the input has ended.
  virtual size_t read_some(std::span<const os::Piece> pieces) = 0;

  std::string path_;
};

bool names_standard_input(std::string_view path);

// Throws unless the path names a regular file.
std::unique_ptr<ByteSource> open_file(const std::string& path);

// Opens the inputs of one run without waiting for any writer. All of the pipes must be read from the same
// thread.
std::vector<std::unique_ptr<ByteSource>> open_byte_sources(std::span<const std::string> paths,
                                                           const WarningSink& report);

}  // namespace lockstep::video
