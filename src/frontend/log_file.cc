#include "frontend/log_file.h"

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

namespace lockstep::frontend {
namespace {

namespace fs = std::filesystem;
using input::fail_with_errno;
using Status = struct stat;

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

}  // namespace

LogFile::LogFile(std::string path, std::span<const std::string> inputs, std::string_view kind)
    : path_(std::move(path)), action_(fmt::format("write the {}", kind)) {
  if (path_.empty()) fail("the {}'s path is empty", kind);
  const std::optional<Status> existing = path_ == "-" ? status_of(STDOUT_FILENO) : status_of(path_);
  if (!existing && errno != ENOENT) fail_with_errno(action_, path_);
  for (const std::string& input : inputs) {
    const std::optional<Status> read =
        input::names_standard_input(input) ? status_of(STDIN_FILENO) : status_of(input);
    if (same_file(existing, read) && (S_ISREG(read->st_mode) || S_ISFIFO(read->st_mode))) {
      fail("the {} \"{}\" would overwrite the input \"{}\"", kind, path_, input);
    }
  }

  // Reopening these would lose the shell's >> and its position.
  if (same_file(existing, status_of(STDOUT_FILENO))) {
    standard_stream_ = stdout;
  } else if (same_file(existing, status_of(STDERR_FILENO))) {
    standard_stream_ = stderr;
  } else if (!existing) {
    rename_to_ = follow_links(path_);
    ::unlink(make_sibling().c_str());
  } else if (S_ISDIR(existing->st_mode)) {
    fail(std::errc::is_a_directory, "cannot {} \"{}\": it is a directory", action_, path_);
  } else if (::access(path_.c_str(), W_OK) != 0) {
    fail_with_errno(action_, path_);
  } else if (!path_.starts_with("/dev/fd/") && can_replace(*existing, follow_links(path_))) {
    rename_to_ = follow_links(path_);
  }
}

// Makes an empty file beside the one to be replaced, and returns its name.
std::string LogFile::make_sibling() const {
  std::string name = rename_to_->parent_path() / ".vmaf-XXXXXX";
  if (input::Descriptor(::mkstemp(name.data())).get() < 0) fail_with_errno(action_, path_);
  return name;
}

LogFile::File LogFile::open(const std::string& place) const {
  File file(std::fopen(place.c_str(), "w"));
  if (!file) fail_with_errno(action_, path_);
  return file;
}

void LogFile::close(File file) const {
  if (file && std::fclose(file.release()) != 0) fail_with_errno(action_, path_);
}

void LogFile::put(std::FILE* file, std::string_view text) const {
  if (std::fwrite(text.data(), 1, text.size(), file) != text.size() || std::fflush(file) != 0)
    fail_with_errno(action_, path_);
}

void LogFile::append(std::string_view text) {
  if (standard_stream_ == nullptr && !appended_) appended_ = open(path_);
  put(appended_ ? appended_.get() : standard_stream_, text);
}

void LogFile::close() { close(std::move(appended_)); }

void LogFile::write(std::string_view text) const {
  deliver([&](std::FILE* file) { put(file, text); });
}

void LogFile::write(const Writer& writer) const {
  deliver([&](std::FILE* file) {
    try {
      writer(file);
    } catch (const Error& error) {
      fail(error.code(), "\"{}\": {}", path_, error.what());
    }
  });
}

void LogFile::deliver(const Writer& writer) const {
  if (standard_stream_ != nullptr) {
    writer(standard_stream_);
  } else if (rename_to_) {
    write_and_rename(writer);
  } else {
    write_in_place(writer);
  }
}

void LogFile::write_and_close(const std::string& place, const Writer& writer) const {
  File file = open(place);
  writer(file.get());
  close(std::move(file));
}

void LogFile::write_in_place(const Writer& writer) const {
  const Rollback rollback(path_, [](const char* path) { return ::truncate(path, 0); });
  write_and_close(path_, writer);
  Rollback::cancel();
}

void LogFile::write_and_rename(const Writer& writer) const {
  const std::string temporary = make_sibling();
  const Rollback rollback(temporary, ::unlink);
  write_and_close(temporary, writer);
  const std::optional<Status> replaced = status_of(*rename_to_);
  ::chmod(temporary.c_str(),
          replaced ? replaced->st_mode & 0777 : new_file_mode());  // some file systems have no modes
  if (::rename(temporary.c_str(), rename_to_->c_str()) != 0) fail_with_errno(action_, path_);
  Rollback::cancel();
}

}  // namespace lockstep::frontend
