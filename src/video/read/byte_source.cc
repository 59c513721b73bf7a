#include "video/read/byte_source.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "core/fail.h"
#include "core/os/descriptor.h"
#include "video/playlist/playlist.h"
#include "video/read/checkpoint.h"
#include "video/read/messages.h"
#include "video/read/pipe_source.h"

namespace lockstep::video {
namespace {

class FileSource final : public ByteSource {
 public:
  FileSource(std::string path, std::shared_ptr<const Descriptor> file, uint64_t position)
      : ByteSource(std::move(path)), file_(std::move(file)), position_(position) {}

  std::string_view peek(size_t count) override {
    if (window_position_ != position_ || window_.size() < count) {
      window_position_ = position_;
      window_.resize(2 * count);  // a line is found by peeking ever further
      iovec whole{window_.data(), window_.size()};
      window_.resize(read({&whole, 1}));
      position_ = window_position_;
    }
    return std::string_view(window_).substr(0, count);
  }

  uint64_t skip(uint64_t count) override {
    count = std::min(count, *remaining());
    position_ += count;
    return count;
  }

  std::optional<uint64_t> remaining() const override {
    struct stat status {};
    if (::fstat(file_->get(), &status) != 0) fail_with_errno("read", path());
    return std::max<uint64_t>(status.st_size, position_) - position_;
  }

  std::unique_ptr<ByteSource> fork() const override {
    return std::make_unique<FileSource>(path(), file_, position_);
  }

 private:
  size_t read_some(std::span<const iovec> pieces) override {
    Checkpoint::pass();
    const ssize_t count =
        ::preadv(file_->get(), pieces.data(), static_cast<int>(pieces.size()), static_cast<off_t>(position_));
    if (count < 0) fail_with_errno("read", path());
    position_ += count;
    return count;
  }

  std::shared_ptr<const Descriptor> file_;
  uint64_t position_;
  uint64_t window_position_ = 0;
  std::string window_;
};

// Before any input is opened: that would take the lowest free descriptor, and a name such as "-" or /dev/fd/3
// would then lead to the other video.
void require_present(const std::string& path) {
  struct stat status {};
  if (names_standard_input(path)) {
    if (::fstat(STDIN_FILENO, &status) != 0) fail(kClosedInput, path);
  } else if (::stat(path.c_str(), &status) != 0) {
    if (playlist::is_url(path)) fail(kUrl, path);
    fail_with_errno("open", path);
  }
}

// A blocking open of one FIFO would hang if its writer is waiting for us to open the other.
Descriptor open_without_waiting(const std::string& path) {
  Descriptor file(names_standard_input(path) ? ::dup(STDIN_FILENO)
                                             : ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (file.get() < 0) fail_with_errno("open", path);
  return file;
}

}  // namespace

uint64_t ByteSource::read(std::span<iovec> pieces) {
  uint64_t total = 0;
  size_t count = 0;
  while (true) {
    while (!pieces.empty() && count >= pieces.front().iov_len) {
      count -= pieces.front().iov_len;
      pieces = pieces.subspan(1);
    }
    if (pieces.empty()) return total;
    pieces.front().iov_base = static_cast<std::byte*>(pieces.front().iov_base) + count;
    pieces.front().iov_len -= count;
    count = read_some(pieces);
    if (count == 0) return total;
    total += count;
  }
}

bool names_standard_input(std::string_view path) { return path == "-" || path == "/dev/stdin"; }

std::unique_ptr<ByteSource> open_file(const std::string& path) {
  Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct stat status {};
  if (file.get() < 0 || ::fstat(file.get(), &status) != 0) fail_with_errno("open", path);
  if (!S_ISREG(status.st_mode)) fail(kSystemError, "open", path, "it is no regular file");
  return std::make_unique<FileSource>(path, std::make_shared<Descriptor>(std::move(file)), 0);
}

std::vector<std::unique_ptr<ByteSource>> open_byte_sources(std::span<const std::string> paths,
                                                           const WarningSink& report) {
  if (std::ranges::count_if(paths, names_standard_input) > 1) fail(kInputNamedTwice);
  std::ranges::for_each(paths, require_present);
  std::vector<std::unique_ptr<ByteSource>> sources;
  PipeGroup pipes(report);
  std::set<std::pair<dev_t, ino_t>> fifos;
  for (const std::string& path : paths) {
    Descriptor file = open_without_waiting(path);
    struct stat status {};
    if (::fstat(file.get(), &status) != 0) fail_with_errno("open", path);
    if (S_ISDIR(status.st_mode)) fail(kDirectory, path);
    if (::isatty(file.get()) != 0) fail(kTerminal, path);
    if (S_ISFIFO(status.st_mode) && !fifos.emplace(status.st_dev, status.st_ino).second) {
      fail(kPipeNamedTwice, path);
    }
    if (S_ISREG(status.st_mode)) {
      const off_t position = ::lseek(file.get(), 0, SEEK_CUR);
      sources.push_back(
          std::make_unique<FileSource>(path, std::make_shared<Descriptor>(std::move(file)), position));
    } else {
      sources.push_back(pipes.add(path, std::move(file)));
    }
  }
  return sources;
}

}  // namespace lockstep::video
