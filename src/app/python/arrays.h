// Interprets the caller's arrays as videos, by their shapes and types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lockstep/format.h"
#include "scale/rgb.h"

namespace lockstep::python {

struct Array {
  const std::byte* data = nullptr;
  // The type has NumPy's name, such as "uint8".
  std::string type;
  int sample_bytes = 1;
  std::vector<int64_t> shape;
  // The strides are in bytes.
  std::vector<int64_t> strides;
  // This is the CUDA device that holds the array, or null for host memory.
  std::optional<int> gpu;
};

struct PlaneView {
  const std::byte* data;
  // The distances between rows and between samples are in bytes, and may be negative.
  int64_t pitch;
  int64_t step;
};

// A marking is what the caller has said that the arrays are. The order must match _videos.Marking.
enum class Marking { kNone, kTuple, kLuma, kYuv, kRgb };

// Describes one frame or several, as luma alone, as Y, U and V, or as RGB.
class ArrayVideo {
 public:
  struct Reading {
    Marking marking = Marking::kNone;
    std::optional<int> own_depth;
    // This depth applies to all arrays of the call that are not uint8 and have no depth of their own.
    std::optional<int> call_depth;
    bool one_frame = false;

    // The remaining members are for RGB. The layout is a text such as "NCHW", or empty if the shape must
    // tell.
    std::string layout;
    bool bgr = false;
    std::optional<std::pair<double, double>> range;
  };

  // Throws a UsageError that mentions `name` if the arrays could be read in more than one way.
  ArrayVideo(std::string name, std::vector<Array> arrays, const Reading& reading);

  const std::string& name() const { return name_; }
  Marking marking() const { return marking_; }
  bool is_rgb() const { return marking_ == Marking::kRgb; }
  const Format& format() const { return format_; }
  int64_t frames() const { return planes_.front().shape[0]; }
  std::optional<int> gpu() const { return planes_.front().gpu; }
  PlaneView plane(int64_t frame, int plane) const;
  scale::RgbSamples rgb_samples(int64_t frame) const;

  // True if the chroma planes have the format's stored size, which rounds up. That always holds for an even
  // size.
  bool has_odd_chroma() const;

 private:
  void read_planes(std::vector<Array> planes, const Reading& reading);
  void check_layout(const Array& array, const Reading& reading) const;
  int depth_of(const std::string& type, const Reading& reading) const;
  Chroma chroma() const;

  std::string name_;
  Marking marking_;
  // Each plane has the axes frames, rows and columns.
  std::vector<Array> planes_;
  Format format_;
  // This is complete except for the addresses, which depend on the frame.
  scale::RgbSamples rgb_;
};

// Throws a UsageError that says "NAME has the shape (...), WHY; REMEDY".
[[noreturn]] void refuse_shape(const std::string& name, const Array& array, std::string_view why,
                               std::string_view remedy);

}  // namespace lockstep::python
