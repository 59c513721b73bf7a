// A rendition with its reference, and what is decided about the two so far.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "video/match/conversions.h"
#include "video/match/frame_rate.h"
#include "video/pair/inputs.h"

namespace lockstep::video {

struct VideoPair {
  Inputs& inputs;
  size_t rendition;

  Match match;
  Conversions conversions;
  FramePair start;                      // The first frames that are not skipped.
  uint64_t limit = FrameMap::kEndless;  // The most pairs that are wanted.

  Video& video(Side side) const {
    return side == Side::kReference ? inputs.reference() : inputs.distorted(rendition);
  }
  const SourceInfo& reference() const { return video(Side::kReference).info(); }
  const SourceInfo& distorted() const { return video(Side::kDistorted).info(); }
  const Recipe& recipe(Side side) const {
    return side == Side::kReference ? conversions.reference : conversions.distorted;
  }

  // The time of a converted frame, and the rate of those.
  std::optional<double> seconds(Side side, int64_t ticks) const;
  std::optional<double> frame_rate(Side side) const {
    return converted(video(side).info(), recipe(side)).frame_rate;
  }

  // The same by the times of all frames, for which it may read the whole file.
  std::optional<ShownRate> shown_rate(Side side) const;

  const InputSettings& settings() const { return inputs.settings(); }
  void report(const Diagnostic& diagnostic) const { inputs.sink(rendition)(diagnostic); }

  bool piped() const { return !reference().seekable || !distorted().seekable; }
  bool both_skip_by_seeking() const {
    return video(Side::kReference).skips_by_seeking() && video(Side::kDistorted).skips_by_seeking();
  }
  bool uncompressed() const {
    return reference().kind != Kind::kDecoded && distorted().kind != Kind::kDecoded;
  }

  // Whether the pictures, or the times, have a say in which frames pair.
  bool follows_pictures() const {
    return !settings().as_is && (settings().pairing == Pairing::kAuto || settings().align);
  }
  bool follows_times() const;

  // Whether the frames pair in order from the start.
  bool in_order() const { return match.frames.one_to_one() && match.frames.at(0) == start; }

  // How many frames the settings skip, if the video is deinterlaced so.
  uint64_t skipped_frames(Side side, Deinterlacing deinterlacing) const;

  // The converted frames of a video, counted without decoding. Null for a pipe.
  std::optional<uint64_t> count_frames(Side side) const;

  // Whether both have as many after the skips. False for a pipe.
  bool equal_lengths() const;

  // Whether the times of all their packets agree in order, as far as both go.
  bool times_agree() const;

  // No pair from this one on is read.
  uint64_t end() const {
    return settings().pause_at > 0 ? std::min<uint64_t>(limit, settings().pause_at) : limit;
  }

  // As the headers and the settings promise.
  std::optional<uint64_t> expected_pairs() const;

  // How many pairs a pipe lets a review go back, and how many frames it lets one read. Endless for files.
  uint64_t history() const;
  uint64_t window(Side side) const;
};

}  // namespace lockstep::video
