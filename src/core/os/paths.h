// What the standard library does not tell about a path. A path in a string is UTF-8 on Windows too.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>

namespace lockstep::os {

enum class FileKind { kRegular, kFolder, kPipe, kOther };

struct FileIdentity {
  uint64_t device = 0;
  uint64_t number = 0;

  auto operator<=>(const FileIdentity&) const = default;
};

struct FileStatus {
  FileKind kind = FileKind::kOther;
  std::optional<FileIdentity> identity;  // Windows has none for a pipe without a name, or for a device.
  uint64_t size = 0;
  bool has_other_names = false;
  bool has_other_owner = false;
};

// On failure these set errno and return nothing. Unlike std::filesystem, they never connect to a named pipe
// on Windows, whose writer would mistake that connection for its reader.
std::optional<FileStatus> status_of(const std::string& path);
std::optional<FileStatus> status_of(std::FILE* stream);

// When these return false, errno says why.
bool may_read(const std::string& path);
bool may_write(const std::string& path);

// Returns the absolute path without links or dots, or nothing if it cannot be resolved. Its last parts need
// not exist. MinGW's std::filesystem cannot do this, since it knows neither links nor network shares.
std::optional<std::filesystem::path> real_path(const std::string& path);

// Returns where a file written to this path will lie, even if the path is a link whose target does not exist
// yet.
std::filesystem::path follow_links(const std::string& path);

// A signal handler may call these. They also work on a file that this process has open.
bool remove_file(const char* path);
bool truncate_file(const char* path, uint64_t size);

}  // namespace lockstep::os
