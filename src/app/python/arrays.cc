#include "app/python/arrays.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "app/python/rgb_arrays.h"
#include "core/usage_error.h"

namespace lockstep::python {
namespace {

constexpr int64_t kMostChannels = 4;
constexpr std::string_view kMarkRgb = "if it is RGB, give lockstep_vmaf.rgb(frames)";

// Both roundings are accepted, since decoders round an odd size up and libvmaf rounds it down.
bool is_half(int64_t part, int64_t whole) { return part == whole / 2 || part == (whole + 1) / 2; }

// Luma may come with an axis of one channel, as from a neural network.
void drop_single_channel(Array& array) {
  const auto drop = [&](ptrdiff_t axis) {
    array.shape.erase(array.shape.begin() + axis);
    array.strides.erase(array.strides.begin() + axis);
  };
  if (array.shape.size() > 2 && array.shape.back() == 1) {
    drop(std::ssize(array.shape) - 1);
  } else if (array.shape.size() == 4 && std::min(array.shape[0], array.shape[1]) == 1) {
    drop(array.shape[1] == 1 ? 1 : 0);
  }
}

}  // namespace

void refuse_shape(const std::string& name, const Array& array, std::string_view why,
                  std::string_view remedy) {
  fail_usage("{} has the shape ({}), {}; {}", name, fmt::join(array.shape, ", "), why, remedy);
}

ArrayVideo::ArrayVideo(std::string name, std::vector<Array> arrays, const Reading& reading)
    : name_(std::move(name)), marking_(reading.marking) {
  for (const Array& array : arrays) {
    if (std::ranges::count(array.shape, 0) > 0)
      refuse_shape(name_, array, "which is empty", "there is nothing to score");
  }
  if (is_rgb() && arrays.size() == 1) {
    planes_ = split_channels(name_, arrays.front(), reading);
  } else {
    read_planes(std::move(arrays), reading);
  }
  const Array& first = planes_.front();
  if (std::max(first.shape[1], first.shape[2]) > Format::kMaxSide) {
    fail_usage("{} is {}x{}, and the limit is {} a side", name_, first.shape[2], first.shape[1],
               Format::kMaxSide);
  }
  if (is_rgb()) {
    if (reading.bgr) std::ranges::reverse(planes_);
    rgb_ = describe_channels(name_, planes_, reading);
  }
  format_ = {static_cast<int>(first.shape[2]), static_cast<int>(first.shape[1]),
             is_rgb() ? rgb_.quantiser.depth : depth_of(first.type, reading), chroma()};
  format_.check();
}

void ArrayVideo::read_planes(std::vector<Array> planes, const Reading& reading) {
  planes_ = std::move(planes);
  if (planes_.size() != 1 && planes_.size() != 3) {
    fail_usage(
        "{} is a tuple of {} planes; give luma or (y, u, v). NV12's chroma is uv[..., 0::2] and "
        "uv[..., 1::2], a ladder is a list, and frames come from an iterator",
        name_, planes_.size());
  }
  for (Array& array : planes_) {
    if (marking_ == Marking::kLuma) drop_single_channel(array);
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
}

void ArrayVideo::check_layout(const Array& array, const Reading& reading) const {
  const std::vector<int64_t>& shape = array.shape;
  if (shape.size() == 2) return;
  if (reading.one_frame && marking_ <= Marking::kTuple)
    refuse_shape(name_, array, "but a plane of one frame is (height, width)", kMarkRgb);
  if (shape.size() != 3)
    refuse_shape(name_, array, "but a plane is (frames, height, width) or (height, width)", kMarkRgb);
  if (shape[2] <= kMostChannels && marking_ != Marking::kLuma) {
    refuse_shape(name_, array, "which looks like (height, width, channels)",
                 is_rgb() ? "a tuple is the planes (r, g, b), so give frames as a list" : kMarkRgb);
  }
  if (marking_ == Marking::kNone && (shape[0] == 3 || shape[0] == kMostChannels)) {
    refuse_shape(name_, array, "which may be frames or colour channels",
                 "say which, with lockstep_vmaf.luma(frames) or lockstep_vmaf.rgb(frames)");
  }
}

int ArrayVideo::depth_of(const std::string& type, const Reading& reading) const {
  if (type == "uint8") {
    if (reading.own_depth.value_or(8) != 8)
      fail_usage("{} is uint8, which cannot hold bitdepth={}", name_, *reading.own_depth);
    return 8;
  }
  if (type != "uint16" && type != "int16") {
    fail_usage(
        "{} is {}, whose range of values cannot be inferred; give YUV as code values, in uint8 or in uint16 "
        "with bitdepth=, and RGB as lockstep_vmaf.rgb(frames, data_range=1)",
        name_, type);
  }
  const std::optional<int> depth = reading.own_depth ? reading.own_depth : reading.call_depth;
  if (!depth) fail_usage("{} is {}, so say how many of its bits are used, as in bitdepth=10", name_, type);
  // An int16 may use only 15 bits, so that a negative sample is refused as too large.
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

scale::RgbSamples ArrayVideo::rgb_samples(int64_t frame) const {
  scale::RgbSamples samples = rgb_;
  for (int channel = 0; channel < 3; ++channel) samples.channels.at(channel) = plane(frame, channel).data;
  return samples;
}

}  // namespace lockstep::python
