#include "cli/log_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <utility>

#include "core/fail.h"
#include "input/byte_source.h"
#include "input/descriptor.h"

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;
using input::fail_with_errno;
using Status = struct stat;

constexpr std::string_view kAction = "write the log";

std::optional<Status> status_of(const std::string& path) {
  Status status{};
  return ::stat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

std::optional<Status> status_of(int descriptor) {
  Status status{};
  return ::fstat(descriptor, &status) == 0 ? std::optional(status) : std::nullopt;
}

bool same_file(const std::optional<Status>& one, const std::optional<Status>& other) {
  return one && other && one->st_dev == other->st_dev && one->st_ino == other->st_ino;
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

mode_t new_file_mode() {
  const mode_t mask = ::umask(0);
  ::umask(mask);
  return 0666 & ~mask;
}

void write_and_close(std::FILE* opened, const LogFile::Writer& writer, const std::string& path) {
  if (opened == nullptr) fail_with_errno(kAction, path);
  const auto close = [](std::FILE* file) { std::fclose(file); };
  std::unique_ptr<std::FILE, decltype(close)> file(opened);
  writer(file.get());
  if (std::fclose(file.release()) != 0) fail_with_errno(kAction, path);
}

// Undoes an unfinished file when it goes out of scope, or when a signal ends the process first. One at a
// time.
class Rollback {
 public:
  using Undo = int (*)(const char* path);

  Rollback(std::string path, Undo undo) : path_(std::move(path)), undo_(undo) {
    active = this;
    for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
      if (std::signal(signal, undo_and_die) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
    std::signal(SIGXFSZ, SIG_IGN);  // the write then fails with a reason
  }
  ~Rollback() { undo_active(); }
  Rollback(const Rollback&) = delete;
  Rollback& operator=(const Rollback&) = delete;

  static void cancel() { active = nullptr; }

 private:
  static void undo_active() {
    if (const Rollback* rollback = active.exchange(nullptr)) rollback->undo_(rollback->path_.c_str());
  }

  static void undo_and_die(int signal) {
    undo_active();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }

  static inline std::atomic<const Rollback*> active;
  std::string path_;
  Undo undo_;
};

// Makes an empty file in the folder of `place`, and returns its name.
std::string make_sibling(const fs::path& place, const std::string& path) {
  std::string name = place.parent_path() / ".vmaf-XXXXXX";
  if (input::Descriptor(::mkstemp(name.data())).get() < 0) fail_with_errno(kAction, path);
  return name;
}

}  // namespace

LogFile::LogFile(std::string path, std::span<const std::string> inputs) : path_(std::move(path)) {
  if (path_.empty()) fail("the log's path is empty");
  const std::optional<Status> existing = path_ == "-" ? status_of(STDOUT_FILENO) : status_of(path_);
  if (!existing && errno != ENOENT) fail_with_errno(kAction, path_);
  for (const std::string& input : inputs) {
    const std::optional<Status> read =
        input::names_standard_input(input) ? status_of(STDIN_FILENO) : status_of(input);
    if (same_file(existing, read) && (S_ISREG(read->st_mode) || S_ISFIFO(read->st_mode))) {
      fail("the log \"{}\" would overwrite the input \"{}\"", path_, input);
    }
  }

  // Reopening these would lose the shell's >> and its position.
  if (same_file(existing, status_of(STDOUT_FILENO))) {
    standard_stream_ = stdout;
  } else if (same_file(existing, status_of(STDERR_FILENO))) {
    standard_stream_ = stderr;
  } else if (!existing) {
    rename_to_ = follow_links(path_);
    ::unlink(make_sibling(*rename_to_, path_).c_str());
  } else if (S_ISDIR(existing->st_mode)) {
    fail(std::errc::is_a_directory, "cannot {} \"{}\": it is a directory", kAction, path_);
  } else if (::access(path_.c_str(), W_OK) != 0) {
    fail_with_errno(kAction, path_);
  } else if (!path_.starts_with("/dev/fd/") && can_replace(*existing, follow_links(path_))) {
    rename_to_ = follow_links(path_);
  }
}

void LogFile::write(const Writer& writer) const {
  const Writer naming_the_path = [&](std::FILE* file) {
    try {
      writer(file);
    } catch (const Error& error) {
      fail(error.code(), "\"{}\": {}", path_, error.what());
    }
  };
  if (standard_stream_ != nullptr) {
    naming_the_path(standard_stream_);
  } else if (rename_to_) {
    write_and_rename(naming_the_path);
  } else {
    write_in_place(naming_the_path);
  }
}

void LogFile::write_in_place(const Writer& writer) const {
  const Rollback rollback(path_, [](const char* path) { return ::truncate(path, 0); });
  write_and_close(std::fopen(path_.c_str(), "w"), writer, path_);
  Rollback::cancel();
}

void LogFile::write_and_rename(const Writer& writer) const {
  const std::string temporary = make_sibling(*rename_to_, path_);
  const Rollback rollback(temporary, ::unlink);
  write_and_close(std::fopen(temporary.c_str(), "w"), writer, path_);
  const std::optional<Status> replaced = status_of(*rename_to_);
  ::chmod(temporary.c_str(),
          replaced ? replaced->st_mode & 0777 : new_file_mode());  // some file systems have no modes
  if (::rename(temporary.c_str(), rename_to_->c_str()) != 0) fail_with_errno(kAction, path_);
  Rollback::cancel();
}

}  // namespace lockstep::cli
