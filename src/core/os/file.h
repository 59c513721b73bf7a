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

// One of the places that a single read fills in turn.
struct Piece {
  void* data = nullptr;
  size_t size = 0;
};

// A read takes no more pieces than this, which is POSIX's IOV_MAX on Linux and macOS.
inline constexpr size_t kMaxPieces = 1024;

class File {
 public:
  // It does not wait for the writer of a pipe.
  static std::optional<File> open_to_read(const std::string& path);
  // It makes the file if there is none, and keeps the content of one that is there.
  static std::optional<File> open_to_write(const std::string& path);
  // Closing it leaves the stream open.
  static std::optional<File> behind(std::FILE* stream);

  File(File&& other) noexcept;
  ~File();

  std::optional<FileStatus> status() const;
  std::optional<uint64_t> size() const;
  bool is_terminal() const;

  // Where a regular file stood when it was handed to this process.
  uint64_t position() const;

  // Gives the number of bytes, which is 0 only at the end. Several threads may read at once.
  std::optional<size_t> read_at(uint64_t offset, std::span<const Piece> pieces) const;

  bool write_at(uint64_t offset, std::span<const std::byte> bytes) const;
  bool resize(uint64_t size) const;

  // False only if another open file, in any process, has the lock. It keeps nobody from reading or writing.
  bool try_lock() const;
  void unlock() const;

  // What each system keeps of it.
  struct Native;
  const Native& native() const { return *native_; }

 private:
  explicit File(std::unique_ptr<Native> native);

  std::unique_ptr<Native> native_;
};

enum class StreamMode {
  kRead,
  kCreate,     // It fails if the file exists.
  kOverwrite,  // It makes or empties the file.
  kUpdate,     // It reads and writes a file that exists.
};

struct StreamCloser {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, StreamCloser>;

// Null on failure.
Stream open_stream(const std::string& path, StreamMode mode);

// For one that a driver has handed over. Windows lacks it.
void close_descriptor(int descriptor);

// Returns once the disk has all that was written.
bool flush_to_disk(std::FILE* stream);

}  // namespace lockstep::os
