#include "core/os/file.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>
#include <utility>

#include "core/os/windows/native.h"

namespace lockstep::os {
namespace {

constexpr size_t kMostBytesInOneCall = size_t{1} << 30;

// Windows' locks keep others from the bytes that they cover, so the lock is on one that no file reaches.
constexpr uint64_t kLockedByte = uint64_t{1} << 62;

OVERLAPPED at_offset(uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return place;
}

// Returns null if the file cannot be opened again, as when the shell has opened it without sharing.
Handle borrow_reader(const File::Native& file) {
  const std::scoped_lock lock(file.mutex);
  if (file.idle_readers.empty()) {
    HANDLE reader = ::ReOpenFile(file.handle.get(), GENERIC_READ, kShareAll, 0);
    return Handle(reader != INVALID_HANDLE_VALUE ? reader : nullptr);
  }
  Handle reader = std::move(file.idle_readers.back());
  file.idle_readers.pop_back();
  return reader;
}

std::optional<size_t> read_piece(const File::Native& file, uint64_t offset, const Piece& piece) {
  Handle reader = borrow_reader(file);
  const DWORD wanted = std::min(piece.size, kMostBytesInOneCall);
  DWORD count = 0;
  BOOL result = FALSE;
  if (reader) {
    // Seeking first is as quick on Windows, and spares Wine a call to its server.
    const LARGE_INTEGER position{.QuadPart = static_cast<LONGLONG>(offset)};
    result = ::SetFilePointerEx(reader.get(), position, nullptr, FILE_BEGIN);
    if (result != 0) result = ::ReadFile(reader.get(), piece.data, wanted, &count, nullptr);
  } else {
    OVERLAPPED place = at_offset(offset);
    result = ::ReadFile(file.handle.get(), piece.data, wanted, &count, &place);
  }
  if (!succeeded(result) && ::GetLastError() != ERROR_HANDLE_EOF) return std::nullopt;
  const std::scoped_lock lock(file.mutex);
  if (reader) file.idle_readers.push_back(std::move(reader));
  return count;
}

struct Opening {
  DWORD access;
  DWORD disposition;
  const char* mode;
};

Opening opening_for(StreamMode mode) {
  switch (mode) {
    case StreamMode::kCreate: return {GENERIC_WRITE, CREATE_NEW, "wb"};
    case StreamMode::kOverwrite: return {GENERIC_WRITE, CREATE_ALWAYS, "wb"};
    case StreamMode::kUpdate: return {GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, "r+b"};
    default: return {GENERIC_READ, OPEN_EXISTING, "rb"};
  }
}

}  // namespace

size_t scatter(std::span<const std::byte> bytes, std::span<const Piece> pieces) {
  size_t done = 0;
  for (const Piece& piece : pieces) {
    const size_t count = std::min(piece.size, bytes.size() - done);
    if (count > 0) std::memcpy(piece.data, bytes.data() + done, count);
    done += count;
  }
  return done;
}

File::File(std::unique_ptr<Native> native) : native_(std::move(native)) {}
File::File(File&& other) noexcept = default;
File::~File() = default;

std::optional<File> File::open_to_read(const std::string& path) {
  Handle handle = open_handle(path, GENERIC_READ, OPEN_EXISTING);
  if (!handle) return std::nullopt;
  return File(std::make_unique<Native>(std::move(handle)));
}

std::optional<File> File::open_to_write(const std::string& path) {
  Handle handle = open_handle(path, GENERIC_WRITE, OPEN_ALWAYS);
  if (!handle) return std::nullopt;
  return File(std::make_unique<Native>(std::move(handle)));
}

std::optional<File> File::behind(std::FILE* stream) {
  HANDLE process = ::GetCurrentProcess();
  HANDLE copy = nullptr;
  if (!status_of(stream) || !succeeded(::DuplicateHandle(process, handle_of(stream), process, &copy, 0, FALSE,
                                                         DUPLICATE_SAME_ACCESS)))
    return std::nullopt;
  return File(std::make_unique<Native>(Handle(copy)));
}

std::optional<FileStatus> File::status() const { return status_of_handle(native_->handle.get()); }

std::optional<uint64_t> File::size() const {
  LARGE_INTEGER size{};
  if (!succeeded(::GetFileSizeEx(native_->handle.get(), &size))) return std::nullopt;
  return size.QuadPart;
}

bool File::is_terminal() const {
  DWORD mode = 0;
  return ::GetConsoleMode(native_->handle.get(), &mode) != 0;
}

uint64_t File::position() const {
  LARGE_INTEGER position{};
  ::SetFilePointerEx(native_->handle.get(), {}, &position, FILE_CURRENT);
  return position.QuadPart;
}

// Windows scatters only whole pages, and a call for each row of a picture would cost more than a copy.
std::optional<size_t> File::read_at(uint64_t offset, std::span<const Piece> pieces) const {
  constexpr size_t kStagedBytes = size_t{128} << 10;
  if (pieces.size() == 1 || pieces.front().size >= kStagedBytes)
    return read_piece(*native_, offset, pieces.front());
  size_t wanted = 0;
  for (const Piece& piece : pieces) wanted = std::min(wanted + piece.size, kStagedBytes);
  const auto staged = std::make_unique_for_overwrite<std::array<std::byte, kStagedBytes>>();
  const std::optional<size_t> count = read_piece(*native_, offset, {staged->data(), wanted});
  return count ? std::optional(scatter({staged->data(), *count}, pieces)) : std::nullopt;
}

bool File::write_at(uint64_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    OVERLAPPED place = at_offset(offset);
    DWORD written = 0;
    if (!succeeded(::WriteFile(native_->handle.get(), bytes.data(),
                               std::min(bytes.size(), kMostBytesInOneCall), &written, &place)))
      return false;
    bytes = bytes.subspan(written);
    offset += written;
  }
  return true;
}

bool File::resize(uint64_t size) const {
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = static_cast<LONGLONG>(size);
  return succeeded(::SetFileInformationByHandle(native_->handle.get(), FileEndOfFileInfo, &end, sizeof end));
}

bool File::try_lock() const {
  OVERLAPPED place = at_offset(kLockedByte);
  const DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY;
  return ::LockFileEx(native_->handle.get(), flags, 0, 1, 0, &place) != 0 ||
         ::GetLastError() != ERROR_LOCK_VIOLATION;
}

void File::unlock() const {
  OVERLAPPED place = at_offset(kLockedByte);
  ::UnlockFileEx(native_->handle.get(), 0, 1, 0, &place);
}

// The file is not opened with fopen, whose sharing mode would keep it from being removed after Ctrl-C.
Stream open_stream(const std::string& path, StreamMode mode) {
  const Opening opening = opening_for(mode);
  Handle handle = open_handle(path, opening.access, opening.disposition);
  if (!handle) return nullptr;
  const int descriptor =
      ::_open_osfhandle(reinterpret_cast<intptr_t>(handle.get()), _O_BINARY | _O_NOINHERIT);
  if (descriptor < 0) return nullptr;
  // The descriptor now owns the handle.
  std::ignore = handle.release();
  Stream stream(::_fdopen(descriptor, opening.mode));
  if (!stream) ::_close(descriptor);
  return stream;
}

bool flush_to_disk(std::FILE* stream) {
  return std::fflush(stream) == 0 && succeeded(::FlushFileBuffers(handle_of(stream)));
}

}  // namespace lockstep::os
