#include "core/os/file.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <utility>

#include "core/os/posix/native.h"

namespace lockstep::os {
namespace {

const char* fopen_mode(StreamMode mode) {
  switch (mode) {
    case StreamMode::kCreate: return "wxe";
    case StreamMode::kOverwrite: return "we";
    case StreamMode::kUpdate: return "r+e";
    default: return "re";
  }
}

}  // namespace

File::File(std::unique_ptr<Native> native) : native_(std::move(native)) {}
File::File(File&& other) noexcept = default;
File::~File() = default;

std::optional<File> File::open_to_read(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  return File(std::make_unique<Native>(descriptor));
}

std::optional<File> File::open_to_write(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) return std::nullopt;
  return File(std::make_unique<Native>(descriptor));
}

std::optional<File> File::behind(std::FILE* stream) {
  const int descriptor = ::fcntl(::fileno(stream), F_DUPFD_CLOEXEC, 0);
  if (descriptor < 0) return std::nullopt;
  return File(std::make_unique<Native>(descriptor));
}

std::optional<FileStatus> File::status() const { return status_of_descriptor(native_->descriptor); }

std::optional<uint64_t> File::size() const {
  const std::optional<FileStatus> found = status();
  return found ? std::optional(found->size) : std::nullopt;
}

bool File::is_terminal() const { return ::isatty(native_->descriptor) != 0; }

uint64_t File::position() const { return ::lseek(native_->descriptor, 0, SEEK_CUR); }

std::optional<size_t> File::read_at(uint64_t offset, std::span<const Piece> pieces) const {
  return count_unless_failed(::preadv(native_->descriptor, to_iovecs(pieces).data(),
                                      static_cast<int>(pieces.size()), static_cast<off_t>(offset)));
}

bool File::write_at(uint64_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t written =
        ::pwrite(native_->descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0) return false;
    bytes = bytes.subspan(written);
    offset += written;
  }
  return true;
}

bool File::resize(uint64_t size) const {
  return ::ftruncate(native_->descriptor, static_cast<off_t>(size)) == 0;
}

bool File::try_lock() const {
  return ::flock(native_->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void File::unlock() const { ::flock(native_->descriptor, LOCK_UN); }

Stream open_stream(const std::string& path, StreamMode mode) {
  return Stream(std::fopen(path.c_str(), fopen_mode(mode)));
}

void close_descriptor(int descriptor) { ::close(descriptor); }

bool flush_to_disk(std::FILE* stream) { return std::fflush(stream) == 0 && ::fsync(::fileno(stream)) == 0; }

}  // namespace lockstep::os
