// Checks whether the samples of a video in memory are what the caller says they are.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "app/python/frame_maker.h"
#include "lockstep/error.h"

namespace lockstep::python {

// Any method throws a UsageError that gives the remedy, once the samples leave no doubt.
class SampleCheck {
 public:
  // With `as_is`, it refuses only what cannot be scored, and counts the samples that are clipped.
  SampleCheck(const ArrayVideo& first, bool as_is);

  // While has_doubts() is true, pass the YUV frames to look_at() in order. An ordinary video's first frame
  // settles every doubt.
  bool has_doubts() const { return packing_in_doubt_ || depth_in_doubt_; }
  void look_at(const ArrayVideo& array, int64_t frame, uint32_t index);

  // Returns the check for one RGB frame, which may be called on any thread, and more than once.
  FrameMaker::Judge judge_of(const ArrayVideo& array, uint32_t index);

  // Returns the warnings. Call it once all frames that will be scored have been seen.
  std::vector<Diagnostic> conclude(bool is_reference);

 private:
  void look_at_packing(const Picture& picture);
  void look_at_depth(const Picture& picture);
  std::vector<Diagnostic> conclude_depth() const;
  std::vector<Diagnostic> conclude_rgb(bool is_reference) const;

  std::string name_;
  Format format_;
  bool as_is_;
  std::optional<FrameMaker> maker_;

  bool packing_in_doubt_;
  int misread_frames_ = 0;
  std::optional<Diagnostic> misreading_;

  bool depth_in_doubt_;
  uint16_t bits_used_ = 0;
  bool has_picture_ = false;
  uint64_t luma_samples_ = 0;
  uint64_t below_black_ = 0;

  std::mutex mutex_;
  scale::RgbSamples rgb_;
  // There is one entry for each frame.
  std::vector<std::optional<scale::RgbCensus>> censuses_;
};

}  // namespace lockstep::python
