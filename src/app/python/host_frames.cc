#include "app/python/host_frames.h"

#include <array>
#include <cstring>
#include <string_view>

#include "core/out_of_range.h"
#include "core/usage_error.h"

namespace lockstep::python {
namespace {

template <class Sample>
void copy_plane(const PlaneView& from, const Plane& to, int width, int height) {
  for (int y = 0; y < height; ++y) {
    const std::byte* first = from.data + y * from.pitch;
    auto* row = to.row<Sample>(y);
    if (from.step == sizeof(Sample)) {
      std::memcpy(row, first, width * sizeof(Sample));
    } else {
      for (int x = 0; x < width; ++x) std::memcpy(row + x, first + x * from.step, sizeof(Sample));
    }
  }
}

}  // namespace

Picture borrow_frame(const ArrayVideo& video, int64_t frame, int planes) {
  const Format& format = video.format();
  std::array<Plane, 3> borrowed{};
  for (int plane = 0; plane < planes; ++plane) {
    const PlaneView view = video.plane(frame, plane);
    if (view.step != format.sample_bytes() || view.pitch < format.plane_width(plane) * view.step) return {};
    borrowed.at(plane) = {const_cast<std::byte*>(view.data), view.pitch};
  }
  return Picture(format, borrowed, nullptr).with_odd_chroma(video.has_odd_chroma());
}

Picture copy_frame(const ArrayVideo& video, int64_t frame, const PicturePool& pool) {
  const Format& format = video.format();
  const auto copy = format.depth > 8 ? copy_plane<uint16_t> : copy_plane<uint8_t>;
  Picture picture = pool.take().with_odd_chroma(video.has_odd_chroma());
  for (int plane = 0; plane < pool.planes(); ++plane)
    copy(video.plane(frame, plane), picture.plane(plane), picture.width(plane), picture.height(plane));
  return picture;
}

void check_samples(const Picture& picture, int planes, const ArrayVideo& video, uint32_t index) {
  const Format& format = picture.format();
  for (int plane = 0; plane < planes; ++plane) {
    const std::optional<OutOfRange> excess = find_out_of_range(format, plane, picture.plane(plane));
    if (!excess) continue;
    fail_usage(
        "{}, frame {}: row {} of {} has the sample {}, above the {}-bit maximum of {}; check bitdepth=, "
        "and shift samples down that are high-aligned as in P010",
        video.name(), index, excess->y, std::string_view("YUV").at(plane), excess->sample, format.depth,
        excess->maximum);
  }
}

}  // namespace lockstep::python
