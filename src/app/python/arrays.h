// Videos as the caller's arrays, and what their shapes and types say about them.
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
  std::string type;  // such as "uint8"
  int sample_bytes = 1;
  std::vector<int64_t> shape;
  std::vector<int64_t> strides;  // in bytes
  std::optional<int> gpu;        // the CUDA device that holds it
};

struct PlaneView {
  const std::byte* data;
  int64_t pitch;  // both in bytes, and of any sign
  int64_t step;
};

// What the caller has said that the arrays are. The order is that of _videos.Marking.
enum class Marking { kNone, kTuple, kLuma, kYuv, kRgb };

// One frame or several: luma alone, Y, U and V, or RGB.
class ArrayVideo {
 public:
  struct Reading {
    Marking marking = Marking::kNone;
    std::optional<int> own_depth;
    std::optional<int> call_depth;  // It holds for all arrays of the call that are not uint8.
    bool one_frame = false;

    // These are for RGB.
    std::string layout;  // such as "NCHW"; empty if the shape must tell
    bool bgr = false;
    std::optional<std::pair<double, double>> range;
  };

  // Throws a UsageError, which has `name` in it, for whatever could be read in more than one way.
  ArrayVideo(std::string name, std::vector<Array> arrays, const Reading& reading);

  const std::string& name() const { return name_; }
  Marking marking() const { return marking_; }
  bool is_rgb() const { return marking_ == Marking::kRgb; }
  const Format& format() const { return format_; }
  int64_t frames() const { return planes_.front().shape[0]; }
  std::optional<int> gpu() const { return planes_.front().gpu; }
  PlaneView plane(int64_t frame, int plane) const;
  scale::RgbSamples rgb_samples(int64_t frame) const;

  // Whether its chroma has the format's stored size, as that of any even size has.
  bool has_odd_chroma() const;

 private:
  void read_planes(std::vector<Array> planes, const Reading& reading);
  void check_layout(const Array& array, const Reading& reading) const;
  int depth_of(const std::string& type, const Reading& reading) const;
  Chroma chroma() const;

  std::string name_;
  Marking marking_;
  std::vector<Array> planes_;  // frames, rows, columns
  Format format_;
  scale::RgbSamples rgb_;  // All but the addresses, which depend on the frame.
};

// Throws a UsageError that says "NAME has the shape (...), WHY; REMEDY".
[[noreturn]] void refuse_shape(const std::string& name, const Array& array, std::string_view why,
                               std::string_view remedy);

}  // namespace lockstep::python
