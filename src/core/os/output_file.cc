#include "core/os/output_file.h"

#include <atomic>
#include <fstream>
#include <random>
#include <utility>

#include "core/os/system_error.h"
#include "core/within.h"

namespace lockstep {
namespace {

namespace fs = std::filesystem;
using os::FileKind;
using os::status_of;
using os::StreamMode;
using Status = os::FileStatus;

std::optional<Status> status_of_output(const std::string& path) {
  return path == "-" ? status_of(stdout) : status_of(path);
}

bool same_file(const std::optional<Status>& one, const std::optional<Status>& other) {
  return one && other && one->identity && one->identity == other->identity;
}

bool same_file_or_pipe(const std::optional<Status>& one, const std::optional<Status>& other) {
  return same_file(one, other) && (one->kind == FileKind::kRegular || one->kind == FileKind::kPipe);
}

// A rename would cut a file off from its other names, its owner and its mount. An empty file has nothing to
// lose, and is often a temporary one that the caller holds open.
bool can_replace(const Status& file, const fs::path& place) {
  const std::string folder = place.parent_path().string();
  const std::optional<Status> around = status_of(folder);
  const bool is_mounted =
      !around || (around->identity && file.identity && around->identity->device != file.identity->device);
  return file.kind == FileKind::kRegular && file.size > 0 && !file.has_other_names && !file.has_other_owner &&
         !is_mounted && os::may_write(folder);
}

// Undoes an unfinished file when it goes out of scope: cuts it back to `kept_bytes`, or else removes it. The
// path must outlive it.
class Rollback {
 public:
  explicit Rollback(const std::string& path, std::optional<uint64_t> kept_bytes = std::nullopt)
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
  bool undo() const { return kept_bytes_ ? os::truncate_file(path_, *kept_bytes_) : os::remove_file(path_); }

  static inline std::atomic<const Rollback*> latest;
  const char* path_;
  std::optional<uint64_t> kept_bytes_;
  bool cancelled_ = false;
};

// On macOS, all streams on a path in /dev/fd share one position, so none could be copied to another.
bool streams_share_position([[maybe_unused]] const std::string& path) {
#ifdef __APPLE__
  return path.starts_with("/dev/fd/");
#else
  return false;
#endif
}

// Drops the first bytes of a file without needing more disk space, and returns false if that fails.
bool drop_front(const std::string& path, uint64_t bytes) {
  const std::optional<Status> whole = status_of(path);
  std::ifstream from(fs::path(path), std::ios::binary);
  std::ofstream to(fs::path(path), std::ios::binary | std::ios::in);
  from.seekg(static_cast<std::streamoff>(bytes));
  if (whole && whole->size > bytes) to << from.rdbuf();
  const std::streamoff copied = to.tellp();
  to.close();
  return whole && to.good() && std::cmp_equal(copied, whole->size - bytes) &&
         os::truncate_file(path.c_str(), copied);
}

}  // namespace

OutputFile::OutputFile(std::string path, std::string_view kind, Way way)
    : path_(std::move(path)), action_(fmt::format("write the {}", kind)), way_(way) {
  if (path_.empty()) fail("the {}'s path is empty", kind);
  const std::optional<Status> existing = status_of_output(path_);
  if (!existing && errno != ENOENT) fail_with_errno(action_, path_);
  if (way == Way::kDurable && (path_ == "-" || (existing && existing->kind != FileKind::kRegular))) {
    fail("cannot {} \"{}\": a {} must be a regular file", action_, path_, kind);
  }

  if (!existing || way == Way::kDurable) {
    const fs::path place = os::follow_links(path_);
    if (!os::may_write((place.parent_path() / "").string())) fail_with_errno(action_, path_);
    if (way == Way::kInPlace) return;
    rename_to_ = place;
    // A trial file is created, because some file systems refuse writes that their permissions allow.
    const std::string probe = name_sibling();
    const Rollback removal(probe);
    open(probe, StreamMode::kCreate);
  } else if (path_ == "-" || same_file(existing, status_of(stdout))) {
    // Reopening a standard stream would lose its position and the append mode of the shell's >>.
    standard_stream_ = stdout;
  } else if (same_file(existing, status_of(stderr))) {
    standard_stream_ = stderr;
  } else if (existing->kind == FileKind::kFolder) {
    fail(std::errc::is_a_directory, "cannot {} \"{}\": it is a directory", action_, path_);
  } else if (!os::may_write(path_)) {
    fail_with_errno(action_, path_);
  } else if (way == Way::kReplace && !path_.starts_with("/dev/fd/") &&
             can_replace(*existing, os::follow_links(path_))) {
    rename_to_ = os::follow_links(path_);
  }
}

bool OutputFile::overwrites(std::FILE* stream) const {
  return same_file_or_pipe(status_of_output(path_), status_of(stream));
}

bool OutputFile::overwrites(const std::string& path) const {
  return same_file_or_pipe(status_of_output(path_), status_of(path));
}

void OutputFile::undo_unfinished() { Rollback::undo_latest(); }

// The temporary name is hidden, so that a pattern such as part* never matches what a killed process left
// behind.
std::string OutputFile::name_sibling() const {
  std::random_device random;
  return (rename_to_->parent_path() / fmt::format(".vmaf-{:08x}{:08x}", random(), random())).string();
}

os::Stream OutputFile::open(const std::string& place, StreamMode mode) const {
  os::Stream file = os::open_stream(place, mode);
  if (!file) fail_with_errno(action_, path_);
  return file;
}

void OutputFile::close(os::Stream file) const {
  if (file && std::fclose(file.release()) != 0) fail_with_errno(action_, path_);
}

void OutputFile::put(std::FILE* file, std::string_view text) const {
  if (std::fwrite(text.data(), 1, text.size(), file) != text.size() || std::fflush(file) != 0)
    fail_with_errno(action_, path_);
}

void OutputFile::append(std::string_view text) {
  if (standard_stream_ == nullptr && !appended_) appended_ = open(path_, StreamMode::kOverwrite);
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
  const bool can_keep = existing && existing->kind == FileKind::kRegular && os::may_read(path_) &&
                        !streams_share_position(path_);
  const uint64_t old_bytes = can_keep ? existing->size : 0;

  // The rollback is declared before the file, so that it acts after the file is closed.
  std::optional<Rollback> rollback;
  os::Stream file = open(path_, old_bytes > 0 ? StreamMode::kUpdate : StreamMode::kOverwrite);
  rollback.emplace(path_, old_bytes);
  if (old_bytes > 0 && std::fseek(file.get(), 0, SEEK_END) != 0) fail_with_errno(action_, path_);
  writer(file.get());
  close(std::move(file));
  if (old_bytes > 0) {
    rollback->cancel();
    rollback.emplace(path_, 0);
    if (!drop_front(path_, old_bytes)) fail_with_errno(action_, path_);
  }
  rollback->cancel();
}

void OutputFile::write_and_rename(const Writer& writer) const {
  const std::string temporary = name_sibling();
  Rollback rollback(temporary);
  os::Stream file = open(temporary, StreamMode::kCreate);
  std::error_code problem;
  // Some file systems have no permissions, so a failure to copy them is ignored.
  if (const fs::file_status replaced = fs::status(*rename_to_, problem); !problem)
    fs::permissions(temporary, replaced.permissions() & fs::perms::all, problem);
  writer(file.get());
  if (way_ == Way::kDurable && !os::flush_to_disk(file.get())) fail_with_errno(action_, path_);
  close(std::move(file));
  fs::rename(temporary, *rename_to_, problem);
  if (problem) fail_with_code(problem, action_, path_);
  rollback.cancel();
}

}  // namespace lockstep
