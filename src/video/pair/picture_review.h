// Decides a match's crops, interlacing and colours from the pictures.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "video/match/colour_check.h"
#include "video/match/shape.h"
#include "video/pair/time_review.h"

namespace lockstep::video {

// Any method throws an Error if the two videos cannot be compared.
class PictureReview {
 public:
  // Once reading has started, `replan` is called after each change of the match. `videos` must outlive this
  // object.
  PictureReview(VideoPair& videos, std::function<void()> replan)
      : videos_(videos), replan_(std::move(replan)) {}

  // Call this first, since frames are counted after a telecine is undone.
  void judge_telecine();

  // Decides by the sizes, and by a few pictures where the sizes leave a choice.
  void judge_before_reading();

  void start_reading() { reading_ = true; }

  // True if the sampled pictures were inconclusive, perhaps because the videos are also shifted in time.
  bool needs_alignment() const { return shape_undecided_ || fields_undecided_; }

  // Answers a doubt about the shape by sampling pairs again, near `pair` where seeking is costly. Returns
  // true if the crops have changed.
  bool look_again(uint64_t pair);

  void judge_colours(const ColourMismatch& mismatch);

  // Aligns the videos from their start, and decides the shape and the interlacing from the aligned pairs.
  TimeReview::Outcome align(TimeReview& time, const Destination& destination, const TimeReview::Hints& hints);

 private:
  ShapeRules rules() const { return {videos_.reference(), videos_.distorted(), videos_.settings()}; }
  Geometry geometry() const;
  double rate_ratio(Side side) const;
  std::optional<Side> interlaced_side() const;
  void judge_fields(std::span<const PicturePair> samples) const;
  TimeReview::Outcome align_and_find_shape(TimeReview& time, const Destination& destination,
                                           const TimeReview::Hints& hints);

  // Both return true if the crops have changed. judge_shape() returns null if no geometry fits.
  std::optional<bool> judge_shape(std::span<const PicturePair> samples);
  bool reshape(const Geometry& wanted);

  VideoPair& videos_;
  std::function<void()> replan_;
  bool reading_ = false;
  // If true, the sizes allow several geometries, and no pictures have decided between them yet.
  bool shape_undecided_ = false;
  // If true, only one video is tagged as interlaced, and no pictures have shown yet that both are.
  bool fields_undecided_ = false;
  bool looked_again_ = false;
  bool ranges_judged_ = false;
  bool matrices_judged_ = false;
};

}  // namespace lockstep::video
