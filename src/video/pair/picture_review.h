// Gives a rendition's match the crops, fields and colours that the pictures show.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "video/match/colour_check.h"
#include "video/match/shape.h"
#include "video/pair/time_review.h"

namespace lockstep::video {

// All calls throw an Error if the two videos cannot be compared.
class PictureReview {
 public:
  // `replan` is called after each change of the match, once reading has started. The videos must
  // outlive it.
  PictureReview(VideoPair& videos, std::function<void()> replan)
      : videos_(videos), replan_(std::move(replan)) {}

  // It comes first, since frames are counted as they are once a telecine is undone.
  void judge_telecine();

  // By the sizes, and by a few pictures where those leave a choice.
  void judge_before_reading();

  void start_reading() { reading_ = true; }

  // Whether the pictures could not tell yet, since the videos may be shifted in time too.
  bool needs_alignment() const { return shape_open_ || fields_open_; }

  // After a doubt, by pairs from that one on. Says whether the crops have changed.
  bool look_again(uint64_t pair);

  void judge_colours(const ColourMismatch& mismatch);

  // Aligns the videos from their start, and settles the shape and the fields with the pairs that this gives.
  TimeReview::Outcome align(TimeReview& time, const Destination& destination, const TimeReview::Help& help);

 private:
  ShapeRules rules() const { return {videos_.reference(), videos_.distorted(), videos_.settings()}; }
  Geometry geometry() const;
  double rate_ratio(Side side) const;
  std::optional<Side> interlaced_side() const;
  void judge_fields(std::span<const PicturePair> samples) const;
  TimeReview::Outcome align_and_find_shape(TimeReview& time, const Destination& destination,
                                           const TimeReview::Help& help);

  // These say whether the crops have changed. The first gives null if nothing fits.
  std::optional<bool> judge_shape(std::span<const PicturePair> samples);
  bool reshape(const Geometry& wanted);

  VideoPair& videos_;
  std::function<void()> replan_;
  bool reading_ = false;
  bool shape_open_ = false;  // The sizes leave a choice, which no pictures have settled yet.
  bool fields_open_ =
      false;  // Only one is tagged as interlaced, and no pictures have shown yet that both are.
  bool looked_again_ = false;
  bool ranges_judged_ = false;
  bool matrices_judged_ = false;
};

}  // namespace lockstep::video
