// Reads the pairs of all renditions side by side, as their matches say, while reading the reference only
// once.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "video/pair/frame_supply.h"

namespace lockstep::video {

// True if two renditions take the same reference pictures, and so may be in one group.
bool share_reference(const VideoPair& one, const VideoPair& other);

// Holds one reference frame and the distorted frame of each rendition in a group.
struct Pairs {
  struct Member {
    // This is false once the rendition has ended.
    bool present = false;
    Picture picture;
    // The time is in seconds since the video's first frame.
    std::optional<double> time;
    // This is the mean bitrate so far, if the video is compressed.
    double bitrate = 0;
    Marks marks = 0;
    // See PairChecker::reference_change().
    std::optional<float> reference_change;
    // If true, the pairs up to this one are about to be reviewed.
    bool doubted = false;
  };

  size_t group = 0;
  // Pairs are numbered from 0, without gaps for frames that were skipped or left out.
  uint32_t index = 0;
  // The picture is empty once all members have ended.
  Picture reference;
  std::vector<Member> members;

  // This is set if a session has scored the pair, in which case the pictures may be empty. The record is
  // valid until the next pair is read.
  const PairRecord* scored = nullptr;
};

class PairReader {
 public:
  // The reader checks the pairs as they come and tells the matcher of every doubt. The matcher must outlive
  // it.
  PairReader(Matcher& matcher, std::vector<Group> groups);

  // Returns null once every group has ended or the reader is outdated. Throws if a frame is damaged, or if
  // the videos do not belong together.
  std::optional<Pairs> next();

  // True if a match has changed so much that a new reader must take over.
  bool outdated() const { return outdated_; }

  // If a revision has invalidated pairs that were already read, returns how many of the first pairs are still
  // valid.
  std::optional<uint64_t> valid_pairs(size_t rendition) const { return members_.at(rendition).valid_pairs; }

 private:
  struct Member {
    size_t group = 0;
    bool alive = false;
    // This is null for a rendition that is in no group.
    std::optional<PairChecker> checker;
    std::optional<uint64_t> valid_pairs;
  };
  struct GroupState : Group {
    uint64_t next = 0;
    bool ended = false;
  };

  std::optional<uint64_t> next_stored_frame(const GroupState& group) const;
  GroupState* group_furthest_behind();
  void close(size_t rendition);

  // These return null or false if they have changed a match or closed a rendition, after which the next group
  // must be chosen again.
  std::optional<Pairs> step(GroupState& group);
  bool has_next_pair(size_t rendition, const GroupState& group);
  bool has_frames(size_t rendition, GroupState& group);

  // Calls the matcher, and marks the reader as outdated if it cannot follow what the call has changed.
  template <class Call>
  void consult(Call call);

  Matcher& matcher_;
  std::vector<GroupState> groups_;
  // There is one member for each rendition.
  std::deque<Member> members_;
  std::unique_ptr<FrameSupply> supply_;
  bool outdated_ = false;
};

}  // namespace lockstep::video
