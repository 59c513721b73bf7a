// Indexes a rendition and its reference, aligns them, and stores the resulting frame map in their match.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "video/pair/index_reader.h"

namespace lockstep::video {

class TimeReview {
 public:
  // `videos` must outlive this object.
  explicit TimeReview(VideoPair& videos) : videos_(videos) {}

  // An outcome is the result of examine(). It has no effect until it is adopted.
  struct Outcome {
    std::shared_ptr<IndexReader> reference;
    std::unique_ptr<IndexReader> distorted;
    Alignment alignment;
    Coverage coverage;
    // The coverage's pairs start at this index of the frame map.
    uint64_t first_pair = 0;
    bool anchored = false;
  };

  struct Hints {
    // This may be another rendition's index of the reference, which is reused if it is suitable.
    std::shared_ptr<IndexReader> reference;
    // See AlignmentSettings::hint.
    const std::vector<int64_t>* hint = nullptr;
    // No pair from this index on is needed.
    uint64_t end = FrameMap::kEndless;
    // If true, nothing far beyond `end` is read, whatever the pictures show.
    bool nearby = false;
  };

  // Aligns the frames from `first_pair` on. Files are aligned to their end, and pipes within their window.
  Outcome examine(uint64_t first_pair, Destination destination, const Hints& hints);

  // True if the pictures confirm the last pairs before `next`, judged together with the frames that follow.
  bool confirms_last_pairs(uint64_t next, const Destination& destination);

  // True if the pictures around `next` confirm the map, and pictures soon after it prove it. In a long file,
  // this settles a doubt without indexing every frame.
  bool confirms_nearby(uint64_t next, const Destination& destination);

  // Stores the outcome in the match. Throws an Error if the videos do not belong together.
  void adopt(Outcome outcome);

  // Returns the map that adopting the outcome would give.
  FrameMap map_of(const Outcome& outcome) const;

  // Both end the map after `pairs` pairs without aligning: end_at() because no more are wanted, and
  // end_by_rule() because a track has ended.
  void end_at(uint64_t pairs);
  void end_by_rule(uint64_t pairs, const TrackProgress& reference, const TrackProgress& distorted);

  // Returns the match to the assumption that the frames pair in order.
  void reset();

  // Returns how many of the first pairs need no further review.
  uint64_t decided() const { return decided_; }

  // Reports that the frames pair by order although their timestamps differ. The timestamps are ignored from
  // then on.
  void accept_retiming();
  bool retimed() const { return retimed_; }

 private:
  Alignment align_indexes(const Outcome& outcome, const std::vector<int64_t>* hint) const;
  void read_files(Outcome& outcome, const Hints& hints) const;
  void refuse_unrelated(Outcome& outcome) const;
  void keep_deliberate_shift(Outcome& outcome) const;
  void pair_in_order(Outcome& outcome) const;
  void check_damage(Outcome& outcome) const;
  void add_unread_tail(Outcome& outcome, Side side, std::vector<FrameSpan>& spans) const;
  void conclude();
  [[noreturn]] void fail_without_frames(const TrackProgress& track, Side side) const;

  VideoPair& videos_;
  uint64_t decided_ = 0;
  // confirms_nearby() has confirmed the pairs before this index.
  uint64_t confirmed_ = 0;
  // confirms_nearby() has read about this many frames in all.
  uint64_t read_nearby_ = 0;
  bool retimed_ = false;
  std::optional<Side> ends_early_;
  std::vector<FrameSpan> left_out_;
  std::vector<FrameSpan> missing_;

  // The readers are kept because a file that is paired with a pipe is indexed window by window, and should
  // not be reopened for each.
  std::shared_ptr<IndexReader> reference_;
  std::unique_ptr<IndexReader> distorted_;
};

}  // namespace lockstep::video
