// Pairs the frames of two videos: by order, checked by time and by the pictures.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "gpu/transfer.h"
#include "video/match/timing.h"
#include "video/pair/track.h"
#include "video/read/settings.h"

namespace lockstep::video {

// Null if the frames are paired by order alone.
std::optional<Clock> clock_for(const SourceInfo& reference, const SourceInfo& distorted,
                               const InputSettings& settings);

class Pairer {
 public:
  enum class Step {
    kPair,
    kBusy,  // one reference frame was passed over; others that share the reference get a turn
    kEnd,
  };

  // The settings and the sink must outlive it.
  Pairer(std::unique_ptr<Source> reference, std::unique_ptr<Source> distorted, const InputSettings& settings,
         const WarningSink& report);

  Track& reference() { return reference_; }
  Track& distorted() { return distorted_; }

  uint32_t pairs() const { return pairs_; }

  // Passes over pairs of videos that are known to pair by order throughout. False if there are fewer.
  bool jump(uint32_t pairs);

  // Throws if a frame is damaged, if there is not even one pair, or if the videos do not belong together.
  Step advance();

  // After kPair.
  const Frame& reference_frame() const { return *chosen_; }
  uint64_t reference_number() const { return chosen_number_; }
  const Frame& distorted_frame() const { return *distorted_.last(); }

 private:
  // The times of one video, from its first paired frame on.
  struct Times {
    int64_t origin = 0;
    int64_t interval = 0;  // between the last two frames taken
  };

  Step advance_by_order();
  Step advance_by_time();
  Step pair_within_span(size_t match);  // which counts from the last reference frame taken
  Step finish_by_time();
  Step pair_with(const Frame& reference, uint64_t number);
  Step finish();

  static void take(Track& track, Times& times);
  Instant reference_time(const Frame& frame) const;
  Instant distorted_time(const Frame& frame) const;
  static int64_t shortest_interval(Track& track);
  bool times_agree();
  Timelines timelines() const;
  std::string describe(const Timelines::Disagreement& times) const;
  void accept_retiming(const Timelines::Disagreement& times, size_t frames);
  void choose_rule();
  const Frame& closer_in_luma(const Frame& distorted, const Frame& earlier, const Frame& later);

  void align();
  void watch_alignment();

  void end(const Track& ended, Track& other);
  static std::string count_frames(const Track& track);

  const InputSettings& settings_;
  const WarningSink& report_;
  Track reference_;
  Track distorted_;
  std::optional<Clock> clock_;
  bool by_time_;
  Times reference_times_;
  Times distorted_times_;

  uint32_t pairs_ = 0;
  const Frame* chosen_ = nullptr;
  uint64_t chosen_number_ = 0;
  uint64_t repeats_ = 0;        // pairs that have the reference frame of the one before
  uint64_t shifted_ = 0;        // frames that --align has dropped
  uint64_t showing_later_ = 0;  // distorted frames that fit a later reference frame than their time's

  bool watching_;
  std::deque<std::array<Thumbnail, 2>> watched_;  // of the latest pairs
  gpu::Downloader downloader_{1};
};

// Throws for a video that has run out before the first pair.
[[noreturn]] void fail_without_frames(const Track& track, uint32_t skip);

}  // namespace lockstep::video
