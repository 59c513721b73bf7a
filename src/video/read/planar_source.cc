#include "video/read/planar_source.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <vector>

#include "core/arithmetic.h"
#include "core/fail.h"
#include "core/out_of_range.h"
#include "video/read/messages.h"

namespace lockstep::video {
namespace {

static_assert(std::endian::native == std::endian::little, "samples are read as they are stored");

// Rows whose samples are checked are read this many bytes at a time, so that they are still in the cache.
constexpr size_t kCachedBytes = size_t{128} << 10;
// readv takes at most 1024 pieces.
constexpr int kMaxScatteredRows = 512;

size_t stored_row_bytes(const Format& format, int plane) {
  return size_t{1} * format.stored_width(plane) * format.sample_bytes();
}

std::string_view likely_format(std::span<const uint16_t> row, const SourceInfo& info) {
  const int spare_bits = 16 - info.format.depth;
  if (std::countr_zero(bits_used(row)) >= spare_bits) {
    return "the samples look high-aligned, as in P010; convert them to a planar format such as yuv420p10le";
  }
  const auto fits_swapped = [&](uint16_t sample) { return (sample & 0xff) >> (8 - spare_bits) == 0; };
  if (std::ranges::all_of(row, fits_swapped)) return "the samples look big-endian, or the video is 8-bit";
  if (std::bit_width(bits_used(row)) <= 12) return "the video may be 12-bit, or 8-bit";
  return info.kind == Kind::kRaw ? "the video is probably 8-bit (-b 8), or high-aligned as in P010"
                                 : "the frame is damaged, or the header's depth is wrong";
}

}  // namespace

uint64_t stored_frame_bytes(const Format& format) {
  uint64_t bytes = 0;
  for (int plane = 0; plane < format.planes(); ++plane) {
    bytes += stored_row_bytes(format, plane) * format.stored_height(plane);
  }
  return bytes;
}

void PlanarSource::start(const Destination& destination) {
  pool_ = destination.pool(info_.format);
  destination_ = destination;
}

std::optional<Frame> PlanarSource::next(const WarningSink& report) {
  if (!begin_frame(*bytes_, next_frame_, report)) return std::nullopt;
  const uint64_t number = next_frame_++;
  const std::shared_ptr<ByteSource> cursor = bytes_->fork();
  if (cursor) require_whole(number, bytes_->skip(frame_bytes_));
  Frame frame{.picture = pool_->take().with_odd_chroma(), .time = static_cast<int64_t>(number)};
  const auto chroma = samples_chroma(number) ? std::make_shared<ChromaThumbnails>() : nullptr;
  frame.chroma_thumbnails = chroma;
  if (cursor) {
    frame.fill = [this, cursor, number, picture = frame.picture, chroma] {
      read_frame(*cursor, number, picture, chroma.get());
    };
  } else {
    read_frame(*bytes_, number, frame.picture, chroma.get());
  }
  return frame;
}

// Only some frames get chroma thumbnails, since each row costs a system call. The first frames are sampled
// more often, so that short clips get several.
bool PlanarSource::samples_chroma(uint64_t frame) const {
  constexpr uint64_t kPeriod = 32;
  if (!destination_.thumbnails || destination_.chroma || info_.format.planes() == 1) return false;
  if (!destination_.sparse_chroma_from) return true;
  const uint64_t count = frame - *destination_.sparse_chroma_from;
  return count % (count < kPeriod ? kPeriod / 4 : kPeriod) == 0;
}

uint64_t PlanarSource::read_chroma_thumbnails(ByteSource& bytes, ChromaThumbnails& thumbnails) const {
  const Format& format = info_.format;
  const SampledRows rows = thumbnail_rows(format, 1);
  const size_t row_bytes = stored_row_bytes(format, 1);
  std::vector<uint16_t> samples(divide_up<size_t>(row_bytes * rows.count, sizeof(uint16_t)));
  const Plane kept{reinterpret_cast<std::byte*>(samples.data()), static_cast<ptrdiff_t>(row_bytes)};
  uint64_t found = 0;
  for (size_t plane = 0; plane < thumbnails.size(); ++plane) {
    for (int row = 0; row < rows.count; ++row) {
      const uint64_t start =
          (plane * format.stored_height(1) + rows.first + size_t{1} * row * rows.step) * row_bytes;
      os::Piece piece{kept.row<std::byte>(row), row_bytes};
      found += bytes.skip(start - found);
      found += bytes.read({&piece, 1});
    }
    thumbnails[plane] = thumbnail_of_rows(format, 1, kept);
  }
  return found;
}

uint64_t PlanarSource::skip(uint64_t count, const WarningSink& report) {
  uint64_t done = 0;
  for (; done < count && begin_frame(*bytes_, next_frame_, report); ++done)
    require_whole(next_frame_++, bytes_->skip(frame_bytes_));
  return done;
}

std::vector<int64_t> PlanarSource::packet_times() {
  std::vector<int64_t> times(info_.most_frames.value_or(0));
  std::iota(times.begin(), times.end(), 0);
  return times;
}

void PlanarSource::read_frame(ByteSource& bytes, uint64_t frame, const Picture& picture,
                              ChromaThumbnails* chroma) const {
  uint64_t found = 0;
  for (int plane = 0; plane < info_.format.planes() && picture.plane(plane).data != nullptr; ++plane) {
    found += read_plane(bytes, frame, picture, plane);
  }
  if (chroma != nullptr) found += read_chroma_thumbnails(bytes, *chroma);
  require_whole(frame, found + bytes.skip(frame_bytes_ - found));
}

uint64_t PlanarSource::read_plane(ByteSource& bytes, uint64_t frame, const Picture& picture,
                                  int plane) const {
  const Format& format = info_.format;
  const Plane& target = picture.plane(plane);
  const int rows = format.stored_height(plane);
  const size_t stored = stored_row_bytes(format, plane);
  const bool packed = static_cast<size_t>(target.pitch) == stored;

  int batch = packed ? rows : kMaxScatteredRows;
  if (has_spare_bits(format)) batch = std::min(batch, static_cast<int>(kCachedBytes / stored));

  uint64_t found = 0;
  std::vector<os::Piece> pieces;
  for (int top = 0; top < rows; top += batch) {
    const int bottom = std::min(rows, top + batch);
    pieces.clear();
    if (packed) pieces.push_back({target.row<std::byte>(top), stored * (bottom - top)});
    for (int y = top; y < bottom && !packed; ++y) pieces.push_back({target.row<std::byte>(y), stored});
    found += bytes.read(pieces);
    if (found < stored * bottom) return found;
    check_samples(frame, picture, plane, top, bottom);
  }
  return found;
}

void PlanarSource::check_samples(uint64_t frame, const Picture& picture, int plane, int top,
                                 int bottom) const {
  constexpr std::array kPlaneNames{"Y", "Cb", "Cr"};
  const std::optional<OutOfRange> excess =
      find_out_of_range(info_.format, plane, picture.plane(plane), top, bottom);
  if (!excess) return;
  fail(kSampleTooLarge, info_.path, frame, excess->y, kPlaneNames.at(plane), excess->sample,
       info_.format.depth, excess->maximum, likely_format(excess->row, info_));
}

void PlanarSource::require_whole(uint64_t frame, uint64_t bytes_found) const {
  if (bytes_found == frame_bytes_) return;
  fail(kFrameCutShort, info_.path, frame, bytes_found, frame_bytes_,
       info_.kind == Kind::kRaw
           ? "check -w, -h, -p and -b, and that the video was written in full"
           : "write the video again, or stop before this frame with --frame_cnt, which counts pairs");
}

}  // namespace lockstep::video
