// An open file, read and written as bytes. No child process inherits it. Failures set errno.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/os/paths.h"

namespace lockstep::os {

// One buffer of a scattered read, like POSIX's iovec.
struct Piece {
  void* data = nullptr;
  size_t size = 0;
};

// A read takes no more pieces than this, which is POSIX's IOV_MAX on Linux and macOS.
inline constexpr size_t kMaxPieces = 1024;

class File {
 public:
  // Opening a pipe does not wait for its writer.
  static std::optional<File> open_to_read(const std::string& path);
  // Creates the file if it is missing, and keeps the content of an existing file.
  static std::optional<File> open_to_write(const std::string& path);
  // Opens the file behind a stream. Closing the result leaves the stream open.
  static std::optional<File> behind(std::FILE* stream);

  File(File&& other) noexcept;
  ~File();

  std::optional<FileStatus> status() const;
  std::optional<uint64_t> size() const;
  bool is_terminal() const;

  // Returns the offset that a regular file had when it was handed to this process.
  uint64_t position() const;

  // Returns the number of bytes read, which is 0 only at the end. Several threads may read at once.
  std::optional<size_t> read_at(uint64_t offset, std::span<const Piece> pieces) const;

  bool write_at(uint64_t offset, std::span<const std::byte> bytes) const;
  bool resize(uint64_t size) const;

  // Takes an advisory lock, which keeps nobody from reading or writing. Returns false only if another open
  // file, in any process, has the lock.
  bool try_lock() const;
  void unlock() const;

  // Each operating system defines its own handle to the file.
  struct Native;
  const Native& native() const { return *native_; }

 private:
  explicit File(std::unique_ptr<Native> native);

  std::unique_ptr<Native> native_;
};

enum class StreamMode {
  kRead,
  // Creates the file, and fails if it exists.
  kCreate,
  // Creates the file, or empties an existing one.
  kOverwrite,
  // Reads and writes an existing file.
  kUpdate,
};

struct StreamCloser {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, StreamCloser>;

// Returns null on failure.
Stream open_stream(const std::string& path, StreamMode mode);

// Closes a descriptor that a driver has handed over. This function does not exist on Windows.
void close_descriptor(int descriptor);

// Returns once the disk has all that was written.
bool flush_to_disk(std::FILE* stream);

}  // namespace lockstep::os
