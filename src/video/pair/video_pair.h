// Holds a rendition, its reference, and what has been decided about the two so far.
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
  // These are the first frames that are not skipped.
  FramePair start;
  // At most this many pairs are wanted.
  uint64_t limit = FrameMap::kEndless;

  Video& video(Side side) const {
    return side == Side::kReference ? inputs.reference() : inputs.distorted(rendition);
  }
  const SourceInfo& reference() const { return video(Side::kReference).info(); }
  const SourceInfo& distorted() const { return video(Side::kDistorted).info(); }
  const Recipe& recipe(Side side) const {
    return side == Side::kReference ? conversions.reference : conversions.distorted;
  }

  // These return the time of a frame and the frame rate, both after deinterlacing.
  std::optional<double> seconds(Side side, int64_t ticks) const;
  std::optional<double> frame_rate(Side side) const {
    return converted(video(side).info(), recipe(side)).frame_rate;
  }

  // Returns the frame rate as measured from all timestamps, which may mean reading the whole file.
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

  // These say whether the pictures, or the timestamps, may decide which frames are paired.
  bool follows_pictures() const {
    return !settings().as_is && (settings().pairing == Pairing::kAuto || settings().align);
  }
  bool follows_times() const;

  // True if the frames pair one to one from the start.
  bool in_order() const { return match.frames.one_to_one() && match.frames.at(0) == start; }

  // Returns how many frames the settings skip, counted after the given deinterlacing.
  uint64_t skipped_frames(Side side, Deinterlacing deinterlacing) const;

  // Counts a video's frames after deinterlacing, without decoding them. Returns null for a pipe.
  std::optional<uint64_t> count_frames(Side side) const;

  // True if both videos have equally many frames after the skips. It is false for a pipe.
  bool equal_lengths() const;

  // True if the timestamps of the two videos' packets agree one to one, as far as both go.
  bool times_agree() const;

  // Returns the index at which reading stops.
  uint64_t end() const {
    return settings().pause_at > 0 ? std::min<uint64_t>(limit, settings().pause_at) : limit;
  }

  // Returns the number of pairs that the headers and the settings promise.
  std::optional<uint64_t> expected_pairs() const;

  // A pipe limits how many pairs a review can go back (the history), and how many frames it can read (the
  // window). For files, both are FrameMap::kEndless.
  uint64_t history() const;
  uint64_t window(Side side) const;
};

}  // namespace lockstep::video
