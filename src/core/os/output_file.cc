#include "core/os/output_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <random>
#include <utility>
#include <vector>

#include "core/os/descriptor.h"
#include "core/within.h"

namespace lockstep {
namespace {

namespace fs = std::filesystem;
using Status = struct stat;

std::optional<Status> status_of(const std::string& path) {
  Status status{};
  return ::stat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

std::optional<Status> status_of(int descriptor) {
  Status status{};
  return ::fstat(descriptor, &status) == 0 ? std::optional(status) : std::nullopt;
}

std::optional<Status> status_of_output(const std::string& path) {
  return path == "-" ? status_of(STDOUT_FILENO) : status_of(path);
}

bool same_file(const std::optional<Status>& one, const std::optional<Status>& other) {
  return one && other && one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

bool same_file_or_pipe(const std::optional<Status>& one, const std::optional<Status>& other) {
  return same_file(one, other) && (S_ISREG(one->st_mode) || S_ISFIFO(one->st_mode));
}

// Unlike fs::canonical, it also follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
  return fs::absolute(path);
}

// A rename would cut a file off from its other names, its owner and its mount. An empty file has nothing to
// lose, and is often a temporary one that the caller holds open.
bool can_replace(const Status& file, const fs::path& place) {
  const std::optional<Status> folder = status_of(place.parent_path());
  return S_ISREG(file.st_mode) && file.st_size > 0 && file.st_nlink == 1 && file.st_uid == ::geteuid() &&
         folder && folder->st_dev == file.st_dev && ::access(place.parent_path().c_str(), W_OK) == 0;
}

// Undoes an unfinished file when it goes out of scope: cuts it back to `kept_bytes`, or else removes it. The
// path must outlive it.
class Rollback {
 public:
  explicit Rollback(const std::string& path, std::optional<off_t> kept_bytes = std::nullopt)
      : path_(path.c_str()), kept_bytes_(kept_bytes) {
    latest = this;
  }
  ~Rollback() {
    if (!cancelled_) undo();
    latest = nullptr;
  }
  Rollback(const Rollback&) = delete;
  Rollback& operator=(const Rollback&) = delete;

  void cancel() {
    latest = nullptr;
    cancelled_ = true;
  }

  static void undo_latest() {
    if (const Rollback* rollback = latest.exchange(nullptr)) rollback->undo();
  }

 private:
  int undo() const { return kept_bytes_ ? ::truncate(path_, *kept_bytes_) : ::unlink(path_); }

  static inline std::atomic<const Rollback*> latest;
  const char* path_;
  std::optional<off_t> kept_bytes_;
  bool cancelled_ = false;
};

// Drops the first bytes of a file, within the blocks that it has. False on failure, with errno set.
bool drop_front(int descriptor, off_t bytes) {
  std::vector<char> block(size_t{1} << 20);
  for (off_t moved = 0;;) {
    const ssize_t read = ::pread(descriptor, block.data(), block.size(), bytes + moved);
    if (read <= 0) return read == 0 && ::ftruncate(descriptor, moved) == 0;
    for (ssize_t done = 0; done < read;) {
      const ssize_t written = ::pwrite(descriptor, block.data() + done, read - done, moved + done);
      if (written < 0) return false;
      done += written;
    }
    moved += read;
  }
}

}  // namespace

OutputFile::OutputFile(std::string path, std::string_view kind, Way way)
    : path_(std::move(path)), action_(fmt::format("write the {}", kind)), way_(way) {
  if (path_.empty()) fail("the {}'s path is empty", kind);
  const std::optional<Status> existing = status_of_output(path_);
  if (!existing && errno != ENOENT) fail_with_errno(action_, path_);
  if (way == Way::kDurable && (path_ == "-" || (existing && !S_ISREG(existing->st_mode)))) {
    fail("cannot {} \"{}\": a {} must be a regular file", action_, path_, kind);
  }

  if (!existing || way == Way::kDurable) {
    const fs::path place = follow_links(path_);
    if (::access((place.parent_path() / "").c_str(), W_OK) != 0) fail_with_errno(action_, path_);
    if (way == Way::kInPlace) return;
    rename_to_ = place;
    // Some file systems refuse what their modes allow.
    const std::string probe = name_sibling();
    const Rollback removal(probe);
    open(probe, "wxe");
  } else if (same_file(existing, status_of(STDOUT_FILENO))) {
    standard_stream_ = stdout;  // reopening these would lose the shell's >> and its position
  } else if (same_file(existing, status_of(STDERR_FILENO))) {
    standard_stream_ = stderr;
  } else if (S_ISDIR(existing->st_mode)) {
    fail(std::errc::is_a_directory, "cannot {} \"{}\": it is a directory", action_, path_);
  } else if (::access(path_.c_str(), W_OK) != 0) {
    fail_with_errno(action_, path_);
  } else if (way == Way::kReplace && !path_.starts_with("/dev/fd/") &&
             can_replace(*existing, follow_links(path_))) {
    rename_to_ = follow_links(path_);
  }
}

bool OutputFile::overwrites(int descriptor) const {
  return same_file_or_pipe(status_of_output(path_), status_of(descriptor));
}

bool OutputFile::overwrites(const std::string& path) const {
  return same_file_or_pipe(status_of_output(path_), status_of(path));
}

void OutputFile::undo_unfinished() { Rollback::undo_latest(); }

// Hidden, so that a pattern such as part* never takes in what a killed process left.
std::string OutputFile::name_sibling() const {
  std::random_device random;
  return rename_to_->parent_path() / fmt::format(".vmaf-{:08x}{:08x}", random(), random());
}

OutputFile::File OutputFile::open(const std::string& place, const char* mode) const {
  File file(std::fopen(place.c_str(), mode));
  if (!file) fail_with_errno(action_, path_);
  return file;
}

void OutputFile::close(File file) const {
  if (file && std::fclose(file.release()) != 0) fail_with_errno(action_, path_);
}

void OutputFile::put(std::FILE* file, std::string_view text) const {
  if (std::fwrite(text.data(), 1, text.size(), file) != text.size() || std::fflush(file) != 0)
    fail_with_errno(action_, path_);
}

void OutputFile::append(std::string_view text) {
  if (standard_stream_ == nullptr && !appended_) appended_ = open(path_);
  put(appended_ ? appended_.get() : standard_stream_, text);
}

void OutputFile::close() { close(std::move(appended_)); }

void OutputFile::write(std::string_view text) const {
  deliver([&](std::FILE* file) { put(file, text); });
}

void OutputFile::write(const Writer& writer) const {
  deliver([&](std::FILE* file) { within(fmt::format("\"{}\"", path_), [&] { writer(file); }); });
}

void OutputFile::deliver(const Writer& writer) const {
  if (standard_stream_ != nullptr) {
    writer(standard_stream_);
  } else if (rename_to_) {
    write_and_rename(writer);
  } else {
    write_in_place(writer);
  }
}

// The new text goes behind the old, and replaces it only once the disk has taken all of it.
void OutputFile::write_in_place(const Writer& writer) const {
  const std::optional<Status> existing = status_of(path_);
  const bool can_keep = existing && S_ISREG(existing->st_mode) && ::access(path_.c_str(), R_OK) == 0;
  const off_t old_bytes = can_keep ? existing->st_size : 0;

  std::optional<Rollback> rollback;  // first, so that it acts after the file is closed
  File file = open(path_, old_bytes > 0 ? "r+e" : "we");
  rollback.emplace(path_, old_bytes);
  if (old_bytes > 0 && ::fseeko(file.get(), old_bytes, SEEK_SET) != 0) fail_with_errno(action_, path_);
  writer(file.get());
  if (old_bytes > 0) {
    if (std::fflush(file.get()) != 0) fail_with_errno(action_, path_);
    rollback->cancel();
    rollback.emplace(path_, 0);
    if (!drop_front(::fileno(file.get()), old_bytes)) fail_with_errno(action_, path_);
  }
  close(std::move(file));
  rollback->cancel();
}

void OutputFile::write_and_rename(const Writer& writer) const {
  const std::string temporary = name_sibling();
  Rollback rollback(temporary);
  File file = open(temporary, "wxe");
  if (const std::optional<Status> replaced = status_of(*rename_to_)) {
    ::fchmod(::fileno(file.get()), replaced->st_mode & 0777);  // some file systems have no modes
  }
  writer(file.get());
  if (way_ == Way::kDurable && (std::fflush(file.get()) != 0 || ::fsync(::fileno(file.get())) != 0))
    fail_with_errno(action_, path_);
  close(std::move(file));
  if (::rename(temporary.c_str(), rename_to_->c_str()) != 0) fail_with_errno(action_, path_);
  rollback.cancel();
}

}  // namespace lockstep
