// What the files of this folder share.
#pragma once

#include <io.h>
#include <windows.h>

#include <cerrno>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <system_error>
#include <vector>

#include "core/os/file.h"

namespace lockstep::os {

struct HandleCloser {
  void operator()(HANDLE handle) const { ::CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

// As on POSIX, an open file may be read, written, renamed and removed by others.
inline constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

struct File::Native {
  explicit Native(Handle opened) : handle(std::move(opened)) {}

  Handle handle;
  // Windows lets one thread at a time read through a handle, so each reader borrows one of its own.
  mutable std::mutex mutex;
  mutable std::vector<Handle> idle_readers;
};

inline int errno_of(DWORD error) {
  // A sharing violation means that another program, such as a spreadsheet, has the file open.
  if (error == ERROR_SHARING_VIOLATION) return EBUSY;
  const std::error_condition portable =
      std::system_category().default_error_condition(static_cast<int>(error));
  return portable.category() == std::generic_category() ? portable.value() : EIO;
}

// Takes what a call of Windows has returned, and sets errno if it failed.
inline bool succeeded(BOOL result) {
  if (result == 0) errno = errno_of(::GetLastError());
  return result != 0;
}

inline HANDLE handle_of(std::FILE* stream) {
  const int descriptor = ::_fileno(stream);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as numbers.
  return descriptor < 0 ? INVALID_HANDLE_VALUE : reinterpret_cast<HANDLE>(::_get_osfhandle(descriptor));
}

inline std::wstring to_utf16(const std::string& text) { return std::filesystem::path(text).native(); }
inline std::string to_utf8(const std::wstring& text) { return std::filesystem::path(text).string(); }

// Runs one of the calls that fill a buffer with text, or return the size that they need. The result is empty
// on failure.
template <class Call>
std::wstring text_from(const Call& call) {
  std::wstring text(call(nullptr, 0), L'\0');
  text.resize(call(text.data(), static_cast<DWORD>(text.size())));
  return text;
}

// Opens a file or a folder. On failure it sets errno and returns null.
Handle open_handle(const std::string& path, DWORD access, DWORD disposition);

std::optional<FileStatus> status_of_handle(HANDLE handle);

// Copies as many of the bytes as the pieces have room for, and returns how many.
size_t scatter(std::span<const std::byte> bytes, std::span<const Piece> pieces);

// Gives the console back the code page that it had.
void restore_console();

}  // namespace lockstep::os
