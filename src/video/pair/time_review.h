// Indexes a rendition and its reference, and gives their match the frame map that the pictures show.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "video/pair/index_reader.h"

namespace lockstep::video {

class TimeReview {
 public:
  // They must outlive it.
  explicit TimeReview(VideoPair& videos) : videos_(videos) {}

  // What a whole review has found, before any of it is acted on.
  struct Outcome {
    std::shared_ptr<IndexReader> reference;
    std::unique_ptr<IndexReader> distorted;
    Alignment alignment;
    Coverage coverage;
    uint64_t first_pair = 0;  // The index that the coverage's pairs start at.
    bool anchored = false;
  };

  struct Help {
    std::shared_ptr<IndexReader> reference;  // Another rendition's index of it, which is used if it serves.
    const std::vector<int64_t>* hint = nullptr;  // As in AlignmentSettings.
    uint64_t end = FrameMap::kEndless;           // No pair from this one on is needed.
    bool nearby = false;  // Nothing far beyond that is read, whatever the pictures show.
  };

  // Aligns the frames from that pair on: those of files to their end, and those of pipes within their window.
  Outcome examine(uint64_t first_pair, Destination destination, const Help& help);

  // Whether the pictures bear out the last pairs before that one, judged with those that follow.
  bool confirms_last_pairs(uint64_t next, const Destination& destination);

  // For long files: whether the pictures around that pair bear the map out, and those soon after prove it. A
  // doubt that they settle need not cost an index of all frames.
  bool confirms_nearby(uint64_t next, const Destination& destination);

  // Changes the match. Throws an Error if the videos do not belong together.
  void adopt(Outcome outcome);

  // The map that adopting it would give.
  FrameMap map_of(const Outcome& outcome) const;

  // Ends the map after that many pairs, where a track has ended that need not be aligned, or the pairs
  // suffice.
  void end_at(uint64_t pairs);
  void end_by_rule(uint64_t pairs, const TrackProgress& reference, const TrackProgress& distorted);

  // Forgets all that was decided.
  void reset();

  // The pairs before this one need no further look.
  uint64_t decided() const { return decided_; }

  // Says that the times differ from those of the order, and mean nothing.
  void accept_retiming();
  bool retimed() const { return retimed_; }

 private:
  Alignment align_indexes(const Outcome& outcome, const std::vector<int64_t>* hint) const;
  void read_files(Outcome& outcome, const Help& help) const;
  void refuse_unrelated(Outcome& outcome) const;
  void keep_deliberate_shift(Outcome& outcome) const;
  void pair_in_order(Outcome& outcome) const;
  void check_damage(Outcome& outcome) const;
  void add_unread_tail(Outcome& outcome, Side side, std::vector<FrameSpan>& spans) const;
  void conclude();
  [[noreturn]] void fail_without_frames(const TrackProgress& track, Side side) const;

  VideoPair& videos_;
  uint64_t decided_ = 0;
  uint64_t confirmed_ = 0;    // The pairs before this one have been looked at nearby.
  uint64_t read_nearby_ = 0;  // How many that took in all.
  bool retimed_ = false;
  std::optional<Side> ends_early_;
  std::vector<FrameSpan> left_out_;
  std::vector<FrameSpan> missing_;

  // A file that is paired with a pipe is indexed window by window, and need not be opened for each.
  std::shared_ptr<IndexReader> reference_;
  std::unique_ptr<IndexReader> distorted_;
};

}  // namespace lockstep::video
