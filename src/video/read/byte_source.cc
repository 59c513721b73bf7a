#include "video/read/byte_source.h"

#include <algorithm>
#include <set>

#include "core/fail.h"
#include "core/os/system_error.h"
#include "video/playlist/playlist.h"
#include "video/read/checkpoint.h"
#include "video/read/messages.h"
#include "video/read/pipe_source.h"

namespace lockstep::video {
namespace {

class FileSource final : public ByteSource {
 public:
  FileSource(std::string path, std::shared_ptr<const os::File> file, uint64_t position)
      : ByteSource(std::move(path)), file_(std::move(file)), position_(position) {}

  std::string_view peek(size_t count) override {
    if (window_position_ != position_ || window_.size() < count) {
      window_position_ = position_;
      // Twice as much is read, since a caller that looks for the end of a line peeks ever further.
      window_.resize(2 * count);
      os::Piece whole{window_.data(), window_.size()};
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
    const std::optional<uint64_t> size = file_->size();
    if (!size) fail_with_errno("read", path());
    return std::max(*size, position_) - position_;
  }

  std::unique_ptr<ByteSource> fork() const override {
    return std::make_unique<FileSource>(path(), file_, position_);
  }

 private:
  size_t read_some(std::span<const os::Piece> pieces) override {
    Checkpoint::pass();
    const std::optional<size_t> count = file_->read_at(position_, pieces);
    if (!count) fail_with_errno("read", path());
    position_ += *count;
    return *count;
  }

  std::shared_ptr<const os::File> file_;
  uint64_t position_;
  uint64_t window_position_ = 0;
  std::string window_;
};

// This must run before any input is opened. An opened file takes the lowest free descriptor, so a name such
// as "-" or /dev/fd/3 could otherwise lead to the other video.
void require_present(const std::string& path) {
  if (names_standard_input(path)) {
    if (!os::status_of(stdin)) fail(kClosedInput, path);
  } else if (!os::status_of(path)) {
    if (playlist::is_url(path)) fail(kUrl, path);
    fail_with_errno("open", path);
  }
}

// A blocking open of one FIFO would hang if its writer is waiting for us to open the other.
os::File open_without_waiting(const std::string& path) {
  std::optional<os::File> file =
      names_standard_input(path) ? os::File::behind(stdin) : os::File::open_to_read(path);
  if (!file) fail_with_errno("open", path);
  return std::move(*file);
}

}  // namespace

uint64_t ByteSource::read(std::span<os::Piece> pieces) {
  uint64_t total = 0;
  size_t count = 0;
  while (true) {
    while (!pieces.empty() && count >= pieces.front().size) {
      count -= pieces.front().size;
      pieces = pieces.subspan(1);
    }
    if (pieces.empty()) return total;
    pieces.front().data = static_cast<std::byte*>(pieces.front().data) + count;
    pieces.front().size -= count;
    count = read_some(pieces.first(std::min(pieces.size(), os::kMaxPieces)));
    if (count == 0) return total;
    total += count;
  }
}

bool names_standard_input(std::string_view path) { return path == "-" || path == "/dev/stdin"; }

std::unique_ptr<ByteSource> open_file(const std::string& path) {
  std::optional<os::File> file = os::File::open_to_read(path);
  const std::optional<os::FileStatus> status = file ? file->status() : std::nullopt;
  if (!status) fail_with_errno("open", path);
  if (status->kind != os::FileKind::kRegular) fail(kSystemError, "open", path, "it is not a regular file");
  return std::make_unique<FileSource>(path, std::make_shared<os::File>(std::move(*file)), /*position=*/0);
}

std::vector<std::unique_ptr<ByteSource>> open_byte_sources(std::span<const std::string> paths,
                                                           const WarningSink& report) {
  if (std::ranges::count_if(paths, names_standard_input) > 1) fail(kInputNamedTwice);
  std::ranges::for_each(paths, require_present);
  std::vector<std::unique_ptr<ByteSource>> sources;
  PipeGroup pipes(report);
  std::set<os::FileIdentity> fifos;
  for (const std::string& path : paths) {
    os::File file = open_without_waiting(path);
    const std::optional<os::FileStatus> status = file.status();
    if (!status) fail_with_errno("open", path);
    if (status->kind == os::FileKind::kFolder) fail(kDirectory, path);
    if (file.is_terminal()) fail(kTerminal, path);
    if (status->kind == os::FileKind::kPipe && status->identity && !fifos.insert(*status->identity).second) {
      fail(kPipeNamedTwice, path);
    }
    if (status->kind == os::FileKind::kRegular) {
      const uint64_t position = file.position();
      sources.push_back(
          std::make_unique<FileSource>(path, std::make_shared<os::File>(std::move(file)), position));
    } else {
      sources.push_back(pipes.add(path, std::move(file)));
    }
  }
  return sources;
}

}  // namespace lockstep::video
