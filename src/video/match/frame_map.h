// Records which reference frame each scored frame of a distorted video is compared with.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace lockstep::video {

// Frames are numbered from 0 at each video's start, including any that are skipped.
struct FramePair {
  uint64_t reference = 0;
  uint64_t distorted = 0;

  bool operator==(const FramePair&) const = default;
};

// A run pairs consecutive distorted frames with evenly spaced reference frames.
struct Run {
  uint64_t reference = 0;
  uint64_t distorted = 0;
  uint64_t length = 0;
  // The reference advances by this much for each pair, such as 2 if the distorted video has half its rate.
  uint64_t step = 1;

  FramePair at(uint64_t offset) const { return {reference + offset * step, distorted + offset}; }
  bool operator==(const Run&) const = default;
};

// Lists the pairs in the order in which they are scored. Neither video ever goes backwards.
class FrameMap {
 public:
  // A run of this length goes on until a video ends.
  static constexpr uint64_t kEndless = uint64_t{1} << 40;

  FrameMap() = default;
  explicit FrameMap(std::span<const Run> runs);
  static FrameMap in_order(FramePair first);

  void append(const Run& run);
  void append(FramePair pair) { append(Run{pair.reference, pair.distorted, 1}); }

  const std::vector<Run>& runs() const { return runs_; }
  uint64_t size() const { return ends_.empty() ? 0 : ends_.back(); }
  bool endless() const { return size() >= kEndless; }
  std::optional<FramePair> at(uint64_t index) const;

  // Returns the index of the pair, if the map has it.
  std::optional<uint64_t> find(FramePair pair) const;

  // Returns the pairs from `first` up to, but not including, `end`.
  FrameMap slice(uint64_t first, uint64_t end) const;

  // True if the map is a single run in which both videos advance frame by frame.
  bool one_to_one() const { return runs_.size() == 1 && runs_.front().step == 1; }

  // Returns how many pairs at the start of the two maps are equal.
  uint64_t common_pairs(const FrameMap& other) const;

  // True if both maps take the same reference frames until one of them ends.
  bool shares_reference(const FrameMap& other) const;

  bool operator==(const FrameMap& other) const {
    return size() == other.size() && common_pairs(other) == size();
  }

 private:
  // Returns the part of a run from the pair at `index` to the run's end.
  Run run_from(uint64_t index) const;
  uint64_t agreement(const FrameMap& other, bool compare_distorted) const;

  std::vector<Run> runs_;
  // This holds the total number of pairs up to the end of each run.
  std::vector<uint64_t> ends_;
};

}  // namespace lockstep::video
