#include "core/os/paths.h"

#include <sys/stat.h>
#include <unistd.h>

#include "core/os/posix/native.h"

namespace lockstep::os {
namespace {

FileStatus from_stat(const struct stat& status) {
  return {.kind = S_ISREG(status.st_mode)    ? FileKind::kRegular
                  : S_ISDIR(status.st_mode)  ? FileKind::kFolder
                  : S_ISFIFO(status.st_mode) ? FileKind::kPipe
                                             : FileKind::kOther,
          .identity = FileIdentity{static_cast<uint64_t>(status.st_dev), status.st_ino},
          .size = static_cast<uint64_t>(status.st_size),
          .has_other_names = status.st_nlink != 1,
          .has_other_owner = status.st_uid != ::geteuid()};
}

}  // namespace

std::optional<FileStatus> status_of_descriptor(int descriptor) {
  struct stat status {};
  return ::fstat(descriptor, &status) == 0 ? std::optional(from_stat(status)) : std::nullopt;
}

std::optional<FileStatus> status_of(const std::string& path) {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 ? std::optional(from_stat(status)) : std::nullopt;
}

std::optional<FileStatus> status_of(std::FILE* stream) { return status_of_descriptor(::fileno(stream)); }

bool may_read(const std::string& path) { return ::access(path.c_str(), R_OK) == 0; }
bool may_write(const std::string& path) { return ::access(path.c_str(), W_OK) == 0; }

std::optional<std::filesystem::path> real_path(const std::string& path) {
  std::error_code unresolved;
  const auto place = std::filesystem::weakly_canonical(std::filesystem::absolute(path), unresolved);
  return unresolved ? std::nullopt : std::optional(place);
}

std::filesystem::path follow_links(const std::string& path) {
  std::filesystem::path place = path;
  while (std::filesystem::is_symlink(place))
    place = place.parent_path() / std::filesystem::read_symlink(place);
  return std::filesystem::absolute(place);
}

bool remove_file(const char* path) { return ::unlink(path) == 0; }
bool truncate_file(const char* path, uint64_t size) {
  return ::truncate(path, static_cast<off_t>(size)) == 0;
}

}  // namespace lockstep::os
