#include "app/python/arrays.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/usage_error.h"

namespace lockstep::python {
namespace {

constexpr int64_t kMostChannels = 4;
constexpr std::string_view kNoRgb =
    "RGB is not scored, so convert it to YUV and give luma or a tuple (y, u, v)";

// Decoders round an odd size up, and libvmaf down.
bool is_half(int64_t part, int64_t whole) { return part == whole / 2 || part == (whole + 1) / 2; }

}  // namespace

ArrayVideo::ArrayVideo(std::string name, std::vector<Array> planes, const Reading& reading)
    : name_(std::move(name)), planes_(std::move(planes)) {
  if (planes_.size() != 1 && planes_.size() != 3) {
    fail_usage(
        "{} is a tuple of {} planes; give luma or (y, u, v). NV12's chroma is uv[..., 0::2] and "
        "uv[..., 1::2], and a ladder is a list",
        name_, planes_.size());
  }
  for (Array& array : planes_) {
    check_layout(array, reading);
    if (array.shape.size() == 2) {
      array.shape.insert(array.shape.begin(), 1);
      array.strides.insert(array.strides.begin(), 0);
    }
    const Array& luma = planes_.front();
    if (array.type != luma.type) fail_usage("{} has planes of both {} and {}", name_, luma.type, array.type);
    if (array.gpu != luma.gpu) fail_usage("the planes of {} lie on different devices", name_);
    if (array.shape[0] != frames())
      fail_usage("the planes of {} have {} and {} frames", name_, frames(), array.shape[0]);
  }
  const Array& luma = planes_.front();
  if (std::max(luma.shape[1], luma.shape[2]) > Format::kMaxSide) {
    fail_usage("{} is {}x{}, and the limit is {} a side", name_, luma.shape[2], luma.shape[1],
               Format::kMaxSide);
  }
  format_ = {static_cast<int>(luma.shape[2]), static_cast<int>(luma.shape[1]),
             depth_of(luma.type, reading.depth), chroma()};
  format_.check();
}

void ArrayVideo::check_layout(const Array& array, const Reading& reading) const {
  const std::vector<int64_t>& shape = array.shape;
  const auto refuse = [&](std::string_view why, std::string_view remedy) {
    fail_usage("{} has the shape ({}), {}; {}", name_, fmt::join(shape, ", "), why, remedy);
  };
  if (std::ranges::count(shape, 0) > 0) refuse("which is empty", "there is nothing to score");
  if (reading.one_frame && shape.size() != 2) refuse("but a plane of one frame is (height, width)", kNoRgb);
  if (shape.size() != 2 && shape.size() != 3)
    refuse("but a plane is (frames, height, width) or (height, width)", kNoRgb);
  if (shape.size() == 2) return;
  if (shape[2] <= kMostChannels) refuse("which looks like (height, width, channels)", kNoRgb);
  if (!reading.named_planes && (shape[0] == 3 || shape[0] == kMostChannels)) {
    refuse("which may be frames or colour channels",
           fmt::format("frames of luma go in a tuple, as in (luma,). {}", kNoRgb));
  }
}

int ArrayVideo::depth_of(const std::string& type, std::optional<int> depth) const {
  if (type == "uint8") {
    if (depth.value_or(8) != 8) fail_usage("{} is uint8, which cannot hold bitdepth={}", name_, *depth);
    return 8;
  }
  if (type != "uint16" && type != "int16") {
    fail_usage(
        "{} is {}, whose range is anybody's guess; give code values as uint8, or as uint16 with bitdepth=",
        name_, type);
  }
  if (!depth) fail_usage("{} is {}, so say how many of its bits are used, as in bitdepth=10", name_, type);
  // A negative sample then counts as one that is too large.
  const int most = type == "int16" ? 15 : 16;
  if (*depth < 9 || *depth > most)
    fail_usage("{} is {}, which is for a bitdepth of 9 to {}, not {}", name_, type, most, *depth);
  return *depth;
}

Chroma ArrayVideo::chroma() const {
  if (planes_.size() == 1) return Chroma::k400;
  const std::vector<int64_t>& y = planes_[0].shape;
  const std::vector<int64_t>& u = planes_[1].shape;
  const std::vector<int64_t>& v = planes_[2].shape;
  if (u == v && u == y) return Chroma::k444;
  if (u == v && is_half(u[2], y[2]) && u[1] == y[1]) return Chroma::k422;
  if (u == v && is_half(u[2], y[2]) && is_half(u[1], y[1])) return Chroma::k420;
  fail_usage("the planes of {} are {}x{}, {}x{} and {}x{}, which is none of 4:2:0, 4:2:2 and 4:4:4", name_,
             y[2], y[1], u[2], u[1], v[2], v[1]);
}

bool ArrayVideo::has_odd_chroma() const {
  const std::vector<int64_t>& shape = planes_.back().shape;
  const int plane = format_.planes() - 1;
  return shape[2] == format_.stored_width(plane) && shape[1] == format_.stored_height(plane);
}

PlaneView ArrayVideo::plane(int64_t frame, int plane) const {
  const Array& array = planes_.at(plane);
  return {array.data + frame * array.strides[0], array.strides[1], array.strides[2]};
}

}  // namespace lockstep::python
