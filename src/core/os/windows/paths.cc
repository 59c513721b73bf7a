#include "core/os/paths.h"

#include <algorithm>
#include <functional>

#include "core/os/windows/native.h"
#include "core/text.h"

namespace lockstep::os {
namespace {

// Returns the normalised name of a named pipe, or nothing for any other path.
std::optional<std::string> name_of_pipe(const std::string& path) {
  std::string name = lower_case(path);
  std::ranges::replace(name, '\\', '/');
  return name.starts_with("//./pipe/") ? std::optional(name) : std::nullopt;
}

uint64_t joined(DWORD high, DWORD low) { return uint64_t{high} << 32 | low; }

// Turns \\?\C:\folder or \\?\UNC\server\share into an ordinary path.
std::wstring without_device_prefix(const std::wstring& path) {
  constexpr std::wstring_view kShare = LR"(\\?\UNC\)";
  constexpr std::wstring_view kDrive = LR"(\\?\)";
  if (path.starts_with(kShare)) return LR"(\\)" + path.substr(kShare.size());
  return path.starts_with(kDrive) ? path.substr(kDrive.size()) : path;
}

// Opening a file is the only test that respects its access list.
bool may_open(const std::string& path, DWORD access) {
  return name_of_pipe(path) || open_handle(path, access, OPEN_EXISTING) != nullptr;
}

}  // namespace

Handle open_handle(const std::string& path, DWORD access, DWORD disposition) {
  HANDLE handle = ::CreateFileW(to_utf16(path).c_str(), access, kShareAll, nullptr, disposition,
                                FILE_ATTRIBUTE_NORMAL | FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (handle != INVALID_HANDLE_VALUE) return Handle(handle);
  // A name such as a URL, or a pattern that matched nothing, is no file either.
  const DWORD error = ::GetLastError();
  const bool is_absent = error == ERROR_INVALID_NAME && disposition == OPEN_EXISTING;
  errno = is_absent ? ENOENT : errno_of(error);
  return nullptr;
}

std::optional<FileStatus> status_of_handle(HANDLE handle) {
  if (handle == INVALID_HANDLE_VALUE) {
    errno = EBADF;
    return std::nullopt;
  }
  const DWORD type = ::GetFileType(handle);
  if (type != FILE_TYPE_DISK)
    return FileStatus{.kind = type == FILE_TYPE_PIPE ? FileKind::kPipe : FileKind::kOther};
  BY_HANDLE_FILE_INFORMATION file{};
  // A file that gives no information can still be read or written in order. Under Wine, a shell's < and >
  // give such files.
  if (::GetFileInformationByHandle(handle, &file) == 0) return FileStatus{.kind = FileKind::kOther};
  // Some network drives give all files the number 0.
  const FileIdentity identity{file.dwVolumeSerialNumber, joined(file.nFileIndexHigh, file.nFileIndexLow)};
  const bool is_folder = (file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  return FileStatus{.kind = is_folder ? FileKind::kFolder : FileKind::kRegular,
                    .identity = identity.number != 0 ? std::optional(identity) : std::nullopt,
                    .size = joined(file.nFileSizeHigh, file.nFileSizeLow),
                    .has_other_names = file.nNumberOfLinks > 1};
}

std::optional<FileStatus> status_of(const std::string& path) {
  if (const std::optional<std::string> name = name_of_pipe(path))
    return FileStatus{.kind = FileKind::kPipe, .identity = FileIdentity{0, std::hash<std::string>()(*name)}};
  const Handle handle = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
  return handle ? status_of_handle(handle.get()) : std::nullopt;
}

std::optional<FileStatus> status_of(std::FILE* stream) { return status_of_handle(handle_of(stream)); }

bool may_read(const std::string& path) { return may_open(path, FILE_READ_DATA); }

// For a folder, FILE_WRITE_DATA is the right to add a file.
bool may_write(const std::string& path) { return may_open(path, FILE_WRITE_DATA); }

std::optional<std::filesystem::path> real_path(const std::string& path) {
  std::filesystem::path whole = std::filesystem::absolute(path);
  if (name_of_pipe(whole.string())) return whole;
  const Handle handle = open_handle(whole.string(), FILE_READ_ATTRIBUTES, OPEN_EXISTING);
  if (!handle) {
    if (errno != ENOENT || !whole.has_relative_path()) return std::nullopt;
    const std::optional<std::filesystem::path> folder = real_path(whole.parent_path().string());
    return folder ? std::optional(*folder / whole.filename()) : std::nullopt;
  }
  const std::wstring found = text_from([&](wchar_t* text, DWORD size) {
    return ::GetFinalPathNameByHandleW(handle.get(), text, size, VOLUME_NAME_DOS);
  });
  // Devices and some disks in memory cannot name their files, and have no links.
  return found.empty() ? whole : std::filesystem::path(without_device_prefix(found));
}

std::filesystem::path follow_links(const std::string& path) {
  return real_path(path).value_or(std::filesystem::absolute(path));
}

bool remove_file(const char* path) { return succeeded(::DeleteFileW(to_utf16(path).c_str())); }

bool truncate_file(const char* path, uint64_t size) {
  const std::optional<File> file = File::open_to_write(path);
  return file && file->resize(size);
}

}  // namespace lockstep::os
