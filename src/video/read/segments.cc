#include "video/read/segments.h"

#include <algorithm>
#include <numeric>

#include "core/fail.h"
#include "video/read/messages.h"
#include "video/read/signatures.h"

namespace lockstep::video {
namespace {

// An extent is `length` bytes that lie at `offset` in a segment's file, and at `start` in the joined bytes.
struct Extent {
  std::string path;
  uint64_t offset = 0;
  uint64_t length = 0;
  uint64_t start = 0;
};

// Only one file is open at a time, since a film has thousands.
class JoinedBytes final : public ByteSource {
 public:
  JoinedBytes(std::string path, std::shared_ptr<const std::vector<Extent>> extents, uint64_t position)
      : ByteSource(std::move(path)), extents_(std::move(extents)), position_(position) {}

  std::string_view peek(size_t count) override {
    window_.resize(count);
    os::Piece whole{window_.data(), count};
    window_.resize(fork()->read({&whole, 1}));
    return window_;
  }

  uint64_t skip(uint64_t count) override {
    count = std::min(count, *remaining());
    position_ += count;
    file_.reset();
    return count;
  }

  std::optional<uint64_t> remaining() const override {
    return extents_->back().start + extents_->back().length - position_;
  }

  std::unique_ptr<ByteSource> fork() const override {
    return std::make_unique<JoinedBytes>(path(), extents_, position_);
  }

  std::optional<Segment> segment_at(uint64_t position) const override {
    const Extent& extent = extent_at(position);
    return Segment{extent.path, extent.start};
  }

 private:
  const Extent& extent_at(uint64_t position) const {
    return *std::prev(std::ranges::upper_bound(*extents_, position, {}, &Extent::start));
  }

  size_t read_some(std::span<const os::Piece> pieces) override {
    if (remaining() == 0) return 0;
    const Extent& extent = extent_at(position_);
    if (!file_) {
      file_ = open_file(extent.path);
      file_->skip(extent.offset + position_ - extent.start);
    }
    const uint64_t end = extent.start + extent.length;
    os::Piece piece{pieces.front().data, std::min<uint64_t>(pieces.front().size, end - position_)};
    const uint64_t count = file_->read({&piece, 1});
    if (count == 0) fail(kBadSegment, path(), extent.path, "has been cut short during the run");
    position_ += count;
    if (position_ == end) file_.reset();
    return count;
  }

  std::shared_ptr<const std::vector<Extent>> extents_;
  uint64_t position_;
  // If a file is open, its cursor corresponds to `position_`.
  std::unique_ptr<ByteSource> file_;
  std::string window_;
};

enum class Packaging {
  // The segment continues the stream of the segment before.
  kTransportStream,
  // The segment is a fragment of MP4 or WebM, which needs the period's header.
  kFragment,
  kHeader,
  kWholeFile,
};

struct SegmentFacts {
  Extent extent;
  Packaging packaging = Packaging::kWholeFile;
  // This is empty if the segment is intact.
  std::string problem;
};

uint64_t big_endian(std::string_view bytes) {
  return std::accumulate(bytes.begin(), bytes.end(), uint64_t{0},
                         [](uint64_t number, uint8_t byte) { return number << 8 | byte; });
}

// Returns the types of an MP4's top-level boxes, or nothing unless they fill the segment exactly.
std::vector<std::string> box_types(ByteSource& bytes, uint64_t length) {
  constexpr size_t kHeaderBytes = 8;
  std::vector<std::string> types;
  while (length >= kHeaderBytes) {
    const std::string_view header = bytes.peek(2 * kHeaderBytes);
    if (header.size() < kHeaderBytes) return {};
    const std::string_view type = header.substr(4, 4);
    uint64_t size = big_endian(header.substr(0, 4));
    if (size == 1) size = big_endian(header.substr(kHeaderBytes));
    if (size == 0 && type == "mdat") size = length;
    if (size < kHeaderBytes || size > length) return {};
    types.emplace_back(type);
    length -= bytes.skip(size);
  }
  return length == 0 ? types : std::vector<std::string>();
}

// In a period that has a header, any segment that is not MP4 or WebM is damaged.
void inspect_fragment(ByteSource& bytes, SegmentFacts& found) {
  constexpr std::string_view kWebmHeader = "\x1a\x45\xdf\xa3";
  constexpr std::string_view kWebmCluster = "\x1f\x43\xb6\x75";
  const std::string start(bytes.peek(kWebmHeader.size()));
  if (start == kWebmHeader || start == kWebmCluster) {
    found.packaging = start == kWebmHeader ? Packaging::kHeader : Packaging::kFragment;
    return;
  }
  const std::vector<std::string> types = box_types(bytes, found.extent.length);
  const auto count = [&](std::string_view type) { return std::ranges::count(types, type); };
  if (count("moov") > 0) {
    found.packaging = count("mdat") > 0 ? Packaging::kWholeFile : Packaging::kHeader;
  } else if (count("moof") > 0 && count("mdat") >= count("moof")) {
    found.packaging = Packaging::kFragment;
  } else {
    found.problem = "is cut short or damaged: it is not a whole fragment of MP4 or WebM";
  }
}

SegmentFacts inspect(const playlist::Segment& segment, bool period_has_header) {
  SegmentFacts found{{segment.path, segment.offset}};
  std::unique_ptr<ByteSource> bytes;
  try {
    bytes = open_file(segment.path);
  } catch (const Error& error) {
    found.problem = error.code() == std::errc::no_such_file_or_directory
                        ? "is missing"
                        : fmt::format("cannot be read ({})", error.what());
    return found;
  }
  bytes->skip(segment.offset);
  found.extent.length = segment.length.value_or(*bytes->remaining());
  // Some writers end a range at the file's size, one byte too far, and web servers allow that.
  if (found.extent.length == *bytes->remaining() + 1) --found.extent.length;
  if (found.extent.length == 0) {
    found.problem = "is empty";
  } else if (found.extent.length > *bytes->remaining()) {
    found.problem = "is cut short: the playlist names bytes beyond its end";
  } else if (lists_files(bytes->peek(kSignatureBytes))) {
    fail(kNamesOtherFiles, segment.path);
  } else if (bytes->peek(1).front() == kTransportSyncByte && !bytes->peek(4).starts_with("GIF")) {
    found.packaging = Packaging::kTransportStream;
    if (found.extent.length % kTransportPacketBytes != 0)
      found.problem = "is cut short: it ends within a packet";
  } else if (period_has_header) {
    inspect_fragment(*bytes, found);
  }
  return found;
}

// Joins into one part the segments that cannot be decoded separately.
class PartList {
 public:
  explicit PartList(const std::string& path) : path_(path) {}

  void add(const SegmentFacts& segment, const std::optional<SegmentFacts>& header) {
    if (segment.packaging != last_packaging_ || segment.packaging == Packaging::kWholeFile) end_part();
    last_packaging_ = segment.packaging;
    if (extents_.empty() && header && segment.packaging != Packaging::kWholeFile) append(header->extent);
    append(segment.extent);
  }

  void end_part() {
    if (extents_.empty()) return;
    auto extents = std::make_shared<const std::vector<Extent>>(std::exchange(extents_, {}));
    parts_.push_back(std::make_unique<JoinedBytes>(path_, std::move(extents), /*position=*/0));
  }

  Parts take() { return std::move(parts_); }

 private:
  void append(Extent extent) {
    extent.start = extents_.empty() ? 0 : extents_.back().start + extents_.back().length;
    extents_.push_back(std::move(extent));
  }

  const std::string& path_;
  Parts parts_;
  std::vector<Extent> extents_;
  Packaging last_packaging_ = Packaging::kWholeFile;
};

}  // namespace

Parts open_segments(const playlist::Variant& variant, const std::string& path, bool allow_errors,
                    const WarningSink& report) {
  const auto is_sound = [&](const SegmentFacts& segment) {
    if (segment.problem.empty()) return true;
    if (!allow_errors) fail(kBadSegment, path, segment.extent.path, segment.problem);
    report(diagnose(kSegmentLeftOut, path, segment.extent.path, segment.problem));
    return false;
  };
  PartList list(path);
  for (const playlist::Period& period : variant.periods) {
    std::optional<SegmentFacts> header;
    if (period.header && !is_sound(header.emplace(inspect(*period.header, /*period_has_header=*/true))))
      continue;
    for (const playlist::Segment& segment : period.segments) {
      SegmentFacts found = inspect(segment, header.has_value());
      if (found.packaging == Packaging::kHeader) found.problem = "holds a header and no frames";
      if (is_sound(found)) list.add(found, header);
    }
    list.end_part();
  }
  Parts parts = list.take();
  if (parts.empty()) fail(kNoFrames, path);
  return parts;
}

}  // namespace lockstep::video
