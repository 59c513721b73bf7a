// Receives the frames that lockstep_vmaf._videos hands over.
#pragma once

#include <nanobind/ndarray.h>

#include <optional>
#include <vector>

#include "app/python/arrays.h"
#include "app/python/interpreter.h"
#include "video/read/source_info.h"

namespace lockstep::python {

// These options of a call say how to read all of its arrays.
struct ArraySettings {
  std::optional<int> depth;
  std::optional<double> frame_rate;
  bool one_frame = false;
  // If true, the samples are not checked for signs of a wrong format.
  bool as_is = false;
};

// This keeps the arrays alive. The GIL must be held to construct and to destroy it.
class Exported {
 public:
  // `frames` is a _videos.Frames.
  Exported(nb::handle frames, const ArraySettings& settings);

  const ArrayVideo& video() const { return video_.value(); }
  const video::SourceInfo& info() const { return info_; }

  // True if a decoding library has stated the format, so that the samples need no checking.
  bool is_tagged() const { return tagged_; }

  // Returns the timestamp in ticks of the time base. Only a single decoded frame has one.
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
