// Frames as lockstep_vmaf._videos hands them over.
#pragma once

#include <nanobind/ndarray.h>

#include <optional>
#include <vector>

#include "app/python/arrays.h"
#include "app/python/interpreter.h"
#include "video/read/source_info.h"

namespace lockstep::python {

// The options of a call that say how to read all its arrays.
struct ArraySettings {
  std::optional<int> depth;
  std::optional<double> frame_rate;
  bool one_frame = false;
  bool trusting = false;  // Nothing is judged by what the samples look like.
};

// It keeps the arrays alive, and needs the GIL to be made and to let them go.
class Exported {
 public:
  // Takes a _videos.Frames.
  Exported(nb::handle frames, const ArraySettings& settings);

  const ArrayVideo& video() const { return video_.value(); }
  const video::SourceInfo& info() const { return info_; }

  // Whether a library has told the format, so that there is nothing to doubt.
  bool is_tagged() const { return tagged_; }

  // In ticks of the time base. Only a single frame has one.
  std::optional<int64_t> time() const { return time_; }

 private:
  void read_tags(nb::handle tags);

  std::vector<nb::ndarray<nb::ro>> tensors_;
  std::optional<ArrayVideo> video_;
  video::SourceInfo info_;
  bool tagged_ = false;
  std::optional<int64_t> time_;
};

}  // namespace lockstep::python
