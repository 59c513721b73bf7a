// Carries out the matches of all renditions: reads their pairs side by side, and the reference once.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "video/pair/frame_supply.h"

namespace lockstep::video {

// Whether two renditions may be in one group.
bool share_reference(const VideoPair& one, const VideoPair& other);

// One frame of a group.
struct Pairs {
  struct Member {
    bool present = false;  // False for a rendition that has ended.
    Picture picture;
    std::optional<double> time;  // In seconds since its video's first frame.
    double bitrate = 0;          // Of a compressed video so far.
    Marks marks = 0;
    std::optional<float> reference_change;  // As PairWatch gives it.
    bool doubted = false;                   // The pairs up to this one are about to be reviewed.
  };

  size_t group = 0;
  uint32_t index = 0;  // From 0, whatever was skipped or left out.
  Picture reference;   // Empty once all members have ended.
  std::vector<Member> members;

  // If a session has scored the pair, the pictures may be empty. It is valid until the next pair is read.
  const PairRecord* scored = nullptr;
};

class PairReader {
 public:
  // It tests the pairs as they come, and tells the matcher, which must outlive it, of every doubt.
  PairReader(Matcher& matcher, std::vector<Group> groups);

  // Null once every group has ended, or the reader is outdated. Throws if a frame is damaged, or if videos do
  // not belong together.
  std::optional<Pairs> next();

  // Whether a match has changed so that another reader must go on.
  bool outdated() const { return outdated_; }

  // How many of a rendition's first pairs are still those of its match, if any that were read are not.
  std::optional<uint64_t> valid_pairs(size_t rendition) const { return members_.at(rendition).valid_pairs; }

 private:
  struct Member {
    size_t group = 0;
    bool alive = false;
    std::optional<PairWatch> watch;  // Null for a rendition that is in no group.
    std::optional<uint64_t> valid_pairs;
  };
  struct GroupState : Group {
    uint64_t next = 0;
    bool ended = false;
  };

  std::optional<uint64_t> next_stored_frame(const GroupState& group) const;
  GroupState* hindmost_group();
  void close(size_t rendition);

  // These give null or false after they have changed something that calls for a new look at all groups.
  std::optional<Pairs> step(GroupState& group);
  bool has_next_pair(size_t rendition, const GroupState& group);
  bool has_frames(size_t rendition, GroupState& group);

  // Runs a call of the matcher, and sees whether the reader can go on with what it has changed.
  template <class Call>
  void consult(Call call);

  Matcher& matcher_;
  std::vector<GroupState> groups_;
  std::deque<Member> members_;  // By rendition.
  std::unique_ptr<FrameSupply> supply_;
  bool outdated_ = false;
};

}  // namespace lockstep::video
