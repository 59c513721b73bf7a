#include "app/python/rgb_arrays.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/usage_error.h"

namespace lockstep::python {
namespace {

bool may_be_channels(int64_t length) { return length == 1 || length == 3 || length == 4; }

// Returns the letters of the array's axes. A single frame may lack the layout's N.
std::string axes_of(const std::string& name, const Array& array, std::string layout) {
  const size_t axes = array.shape.size();
  if (axes != 3 && axes != 4) {
    refuse_shape(name, array, "but RGB has three or four axes",
                 axes > 4 ? "score a batch clip by clip, or with lockstep_vmaf.torchmetrics.VMAF"
                          : "give a grey picture an axis of one channel, as in frame[None]");
  }
  if (layout.empty()) {
    const bool first = may_be_channels(array.shape[axes - 3]);
    // The shape (3, 4, height, width) may be three channels of four frames.
    const bool may_lead = axes == 4 && array.shape[0] == 3 && array.shape[1] == 4;
    if (first == may_be_channels(array.shape.back()) || may_lead) {
      refuse_shape(name, array, "which does not show where the channels are",
                   R"(name the axes, as in rgb(frames, layout="NCHW") or "CNHW")");
    }
    layout = first ? "NCHW" : "NHWC";
  }
  if (axes == 3) std::erase(layout, 'N');
  if (layout.size() != axes)
    refuse_shape(name, array, fmt::format("but its layout is {}", layout),
                 "name the axis of frames too, as N");
  return layout;
}

int sample_type_of(const std::string& name, const std::string& type) {
  static const std::map<std::string, int> types{
      {"uint8", scale::kUint8},       {"uint16", scale::kUint16},   {"int16", scale::kInt16},
      {"int32", scale::kInt32},       {"int64", scale::kInt64},     {"float16", scale::kFloat16},
      {"bfloat16", scale::kBfloat16}, {"float32", scale::kFloat32}, {"float64", scale::kFloat64}};
  const auto found = types.find(type);
  if (found == types.end()) fail_usage("{} is {}; give RGB as floats, uint8 or uint16", name, type);
  return found->second;
}

// Integers are levels already, so a data_range is only another way to give their depth.
int depth_of_integers(const std::string& name, const Array& array, const ArrayVideo::Reading& reading) {
  std::optional<int> depth = reading.own_depth;
  if (reading.range) {
    const auto [low, high] = *reading.range;
    const auto bits = static_cast<int>(std::lround(std::log2(std::abs(high) + 1)));
    if (low != 0 || bits < 8 || bits > 16 || high != (1 << bits) - 1 || depth.value_or(bits) != bits) {
      fail_usage(
          "{} is {}, whose levels run from 0 to 255, 1023 or the like, and not from {:g} to {:g}; leave "
          "data_range out, or give floats",
          name, array.type, low, high);
    }
    depth = bits;
  }
  if (!depth) depth = array.sample_bytes == 1 ? 8 : reading.call_depth;
  if (!depth)
    fail_usage("{} is {}, so say how many of its bits are used, as in rgb(frames, bitdepth=8) or 16", name,
               array.type);
  if (*depth > 8 * array.sample_bytes)
    fail_usage("{} is {}, which cannot hold {} bits", name, array.type, *depth);
  return *depth;
}

}  // namespace

std::vector<Array> split_channels(const std::string& name, const Array& array,
                                  const ArrayVideo::Reading& reading) {
  const std::string axes = axes_of(name, array, reading.layout);
  const size_t of_channels = axes.find('C');
  if (!may_be_channels(array.shape[of_channels])) {
    refuse_shape(name, array,
                 fmt::format("so the layout {} makes its channels {}", axes, array.shape[of_channels]),
                 "RGB has 3, or 4 with alpha, or 1 if it is grey. Check the layout");
  }
  Array channel = array;
  channel.shape.clear();
  channel.strides.clear();
  for (const char letter : {'N', 'H', 'W'}) {
    const size_t axis = axes.find(letter);
    channel.shape.push_back(axis == std::string::npos ? 1 : array.shape[axis]);
    channel.strides.push_back(axis == std::string::npos ? 0 : array.strides[axis]);
  }
  std::vector<Array> channels(3, channel);
  for (int i = 0; i < 3 && array.shape[of_channels] > 1; ++i)
    channels[i].data += i * array.strides[of_channels];
  return channels;
}

scale::RgbSamples describe_channels(const std::string& name, const std::vector<Array>& channels,
                                    const ArrayVideo::Reading& reading) {
  const Array& red = channels.front();
  for (const Array& channel : channels) {
    const bool alike = channel.shape == red.shape && channel.strides[1] == red.strides[1] &&
                       channel.strides[2] == red.strides[2];
    if (!alike)
      fail_usage("the channels of {} differ in size or in their order in memory; stack them into one array",
                 name);
    if (std::max(std::abs(channel.strides[1]), std::abs(channel.strides[2])) >
            std::numeric_limits<int>::max() ||
        reinterpret_cast<uintptr_t>(channel.data) % channel.sample_bytes != 0)
      fail_usage("{} is unaligned, or has rows over 2 GiB apart; give a contiguous copy", name);
  }
  scale::RgbSamples samples{.pitch = static_cast<int>(red.strides[1]),
                            .step = static_cast<int>(red.strides[2]),
                            .type = sample_type_of(name, red.type)};
  if (samples.type < scale::kFloat16) {
    const int depth = depth_of_integers(name, red, reading);
    samples.quantiser = scale::quantiser_for(0, (1 << depth) - 1, depth);
  } else if (reading.range) {
    samples.quantiser = scale::quantiser_for(reading.range->first, reading.range->second,
                                             reading.own_depth.value_or(reading.call_depth.value_or(8)));
  } else {
    fail_usage("{} is {}, so say what black and white are, as in rgb(frames, data_range=1), 255 or (-1, 1)",
               name, red.type);
  }
  return samples;
}

}  // namespace lockstep::python
