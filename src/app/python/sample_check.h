// Judges whether the samples of a video in memory are what the caller says they are.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "app/python/frame_maker.h"
#include "lockstep/error.h"

namespace lockstep::python {

// All calls throw a UsageError with the remedy, once the samples leave no doubt.
class SampleCheck {
 public:
  // With `trusting`, it refuses only what cannot be scored, and counts what is clipped.
  SampleCheck(const ArrayVideo& first, bool trusting);

  // Wants the frames of YUV in order, for as long as a doubt stands. An ordinary video's first frame ends
  // all.
  bool has_doubts() const { return packing_open_ || depth_open_; }
  void look_at(const ArrayVideo& array, int64_t frame, uint32_t index);

  // For that frame of RGB. It may be called on any thread, and more than once.
  FrameMaker::Judge judge_of(const ArrayVideo& array, uint32_t index);

  // Gives the warnings, once it has seen all frames that will be scored.
  std::vector<Diagnostic> conclude(bool is_reference);

 private:
  void look_at_packing(const Picture& picture);
  void look_at_depth(const Picture& picture);
  std::vector<Diagnostic> conclude_depth() const;
  std::vector<Diagnostic> conclude_rgb(bool is_reference) const;

  std::string name_;
  Format format_;
  bool trusting_;
  std::optional<FrameMaker> maker_;

  bool packing_open_;
  int misread_frames_ = 0;
  std::optional<Diagnostic> misreading_;

  bool depth_open_;
  uint16_t bits_used_ = 0;
  bool has_picture_ = false;
  uint64_t luma_samples_ = 0;
  uint64_t below_black_ = 0;

  std::mutex mutex_;
  scale::RgbSamples rgb_;
  std::vector<std::optional<scale::RgbCensus>> censuses_;  // By frame.
};

}  // namespace lockstep::python
