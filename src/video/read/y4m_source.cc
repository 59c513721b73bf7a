#include "video/read/y4m_source.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/fail.h"
#include "video/read/messages.h"
#include "video/read/planar_source.h"
#include "video/read/y4m_header.h"

namespace lockstep::video {
namespace {

constexpr size_t kMaxLineBytes = 4096;
constexpr std::string_view kBareMarker = "FRAME\n";
constexpr std::string_view kMarker = kBareMarker.substr(0, 5);

// Consumes a line that is known to be longer than `known` bytes, and returns it without its ending. It asks
// for nothing beyond the line, since the writer of a pipe may not have sent more yet.
std::string read_line(ByteSource& bytes, size_t known, std::string_view what) {
  for (size_t length = known + 1; length <= kMaxLineBytes; ++length) {
    const std::string_view text = bytes.peek(length);
    if (text.size() < length) fail("the {} is cut short: no line feed ends it", what);
    if (text.back() != '\n') continue;
    std::string line(text.substr(0, length - (text.ends_with("\r\n") ? 2 : 1)));
    bytes.skip(length);
    return line;
  }
  fail("the {} is longer than the limit of {} bytes", what, kMaxLineBytes);
}

class Y4mSource final : public PlanarSource {
 public:
  Y4mSource(std::unique_ptr<ByteSource> bytes, const SourceInfo& info, uint64_t frame_bytes,
            std::string header)
      : PlanarSource(std::move(bytes), info, frame_bytes),
        header_(std::move(header)),
        promised_frames_(info.promised_frames.value_or(0)) {}

 private:
  bool begin_frame(ByteSource& bytes, uint64_t frame, const WarningSink& report) override {
    try {
      if (read_marker(bytes)) return true;
    } catch (const Error& error) {
      fail(error.code(), "\"{}\", frame {}: {}", info().path, frame, error.what());
    }
    if (frame < promised_frames_)
      report(diagnose(kFewerFramesThanPromised, info().path, frame, promised_frames_));
    return false;
  }

  bool read_marker(ByteSource& bytes) {
    while (bytes.peek(kBareMarker.size()) == kY4mSignature.substr(0, kBareMarker.size()))
      skip_repeated_header(bytes);

    const std::string_view start = bytes.peek(kBareMarker.size());
    // A line ending after the last frame is harmless.
    if (start.size() < kBareMarker.size() && start.find_first_not_of(" \r\n") == std::string_view::npos)
      return false;
    if (start != "FRAME " && start != "FRAME\r" && !kBareMarker.starts_with(start)) {
      fail("found {:?} where {} should be; the file is damaged, or its frames are not {} as its header says",
           start, kMarker, info().format.describe());
    }
    read_line(bytes, kMarker.size(), "FRAME line");
    return true;
  }

  // Skips a second header, as found where two files were concatenated.
  void skip_repeated_header(ByteSource& bytes) {
    const std::string header = read_line(bytes, kMarker.size(), "second header");
    if (header != header_) {
      fail("a second header, {:?}, differs from the first, {:?}; score the parts one by one", header,
           header_);
    }
    promised_frames_ = std::min(promised_frames_ + info().promised_frames.value_or(0), kMaxFrames);
  }

  std::string header_;
  uint64_t promised_frames_;
};

}  // namespace

std::unique_ptr<Source> open_y4m(std::unique_ptr<ByteSource> bytes) {
  std::string line;
  Y4mHeader header;
  try {
    line = read_line(*bytes, kY4mSignature.size(), "header");
    header = parse_y4m_header(line);
  } catch (const Error& error) {
    fail(error.code(), "\"{}\": {}", bytes->path(), error.what());
  }
  SourceInfo& info = header.info;
  info.path = bytes->path();
  const uint64_t alpha_bytes = header.alpha ? uint64_t{1} * info.format.width * info.format.height : 0;
  const uint64_t frame_bytes = stored_frame_bytes(info.format) + alpha_bytes;
  if (const std::optional<uint64_t> size = bytes->remaining()) {
    info.seekable = true;
    info.most_frames = *size / (frame_bytes + kBareMarker.size());
  }
  return std::make_unique<Y4mSource>(std::move(bytes), info, frame_bytes, std::move(line));
}

}  // namespace lockstep::video
