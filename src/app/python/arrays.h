// Videos as the caller's arrays, and what their shapes and types say about them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/format.h"

namespace lockstep::python {

struct Array {
  const std::byte* data = nullptr;
  std::string type;  // such as "uint8"
  std::vector<int64_t> shape;
  std::vector<int64_t> strides;  // in bytes
  std::optional<int> gpu;        // the CUDA device that holds it
};

struct PlaneView {
  const std::byte* data;
  int64_t pitch;  // both in bytes, and of any sign
  int64_t step;
};

// One frame or several, as luma alone or as Y, U and V.
class ArrayVideo {
 public:
  struct Reading {
    std::optional<int> depth;
    bool one_frame = false;
    bool named_planes = false;  // the caller has said that the arrays are planes, not channels
  };

  // Throws a UsageError, which has `name` in it, for whatever could be read in more than one way.
  ArrayVideo(std::string name, std::vector<Array> planes, const Reading& reading);

  const std::string& name() const { return name_; }
  const Format& format() const { return format_; }
  int64_t frames() const { return planes_.front().shape[0]; }
  std::optional<int> gpu() const { return planes_.front().gpu; }
  PlaneView plane(int64_t frame, int plane) const;

  // Whether its chroma has the format's stored size, as that of any even size has.
  bool has_odd_chroma() const;

 private:
  void check_layout(const Array& array, const Reading& reading) const;
  int depth_of(const std::string& type, std::optional<int> depth) const;
  Chroma chroma() const;

  std::string name_;
  std::vector<Array> planes_;  // frames, rows, columns
  Format format_;
};

}  // namespace lockstep::python
