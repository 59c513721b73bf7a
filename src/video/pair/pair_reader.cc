#include "video/pair/pair_reader.h"

#include <algorithm>
#include <utility>

#include "core/fail.h"

namespace lockstep::video {

bool share_reference(const VideoPair& one, const VideoPair& other) {
  return one.conversions.reference == other.conversions.reference &&
         one.match.frames.shares_reference(other.match.frames);
}

PairReader::PairReader(Matcher& matcher, std::vector<Group> groups)
    : matcher_(matcher), members_(matcher.inputs().renditions()) {
  const bool in_segments =
      std::ranges::none_of(groups, [](const Group& group) { return group.sessions.empty(); });
  supply_ = in_segments ? supply_in_segments(matcher, groups) : supply_in_order(matcher, groups);
  for (Group& given : groups) {
    GroupState& group = groups_.emplace_back(GroupState{std::move(given)});
    group.next = group.first_pair;
    for (const size_t rendition : group.renditions) {
      Member& member = members_.at(rendition);
      member.group = groups_.size() - 1;
      member.alive = true;
      member.checker.emplace(matcher.checks(rendition));
    }
  }
}

void PairReader::close(size_t rendition) {
  members_[rendition].alive = false;
  supply_->close(rendition);
}

std::optional<Pairs> PairReader::next() {
  while (GroupState* group = outdated_ ? nullptr : group_furthest_behind()) {
    if (std::optional<Pairs> pairs = step(*group)) return pairs;
  }
  return std::nullopt;
}

// Returns the frame of the reference's file that the group needs next, or null if a doubt or the end of a map
// must be dealt with first.
std::optional<uint64_t> PairReader::next_stored_frame(const GroupState& group) const {
  std::optional<FramePair> pair;
  for (const size_t rendition : group.renditions) {
    const Member& member = members_[rendition];
    if (!member.alive) continue;
    pair = matcher_.videos(rendition).match.frames.at(group.next);
    if (!pair || member.checker->has_doubts()) return std::nullopt;
  }
  if (!pair) return std::nullopt;
  return stored_reference_frame(matcher_.videos(group.renditions.front()), *pair);
}

// The reference is read once and never goes back, so the group that needs its earliest frame is next.
PairReader::GroupState* PairReader::group_furthest_behind() {
  GroupState* furthest_behind = nullptr;
  std::pair<uint64_t, uint64_t> least;
  for (GroupState& group : groups_) {
    if (group.ended) continue;
    if (groups_.size() == 1) return &group;
    const std::optional<uint64_t> stored = next_stored_frame(group);
    if (!stored) return &group;
    const auto alive =
        std::ranges::find_if(group.renditions, [&](size_t rendition) { return members_[rendition].alive; });
    const std::pair place(*stored, matcher_.videos(*alive).match.frames.at(group.next).value().reference);
    if (furthest_behind != nullptr && place >= least) continue;
    furthest_behind = &group;
    least = place;
  }
  return furthest_behind;
}

template <class Call>
void PairReader::consult(Call call) {
  std::vector<std::pair<FrameMap, Conversions>> before;
  before.reserve(members_.size());
  for (size_t i = 0; i < members_.size(); ++i)
    before.emplace_back(matcher_.videos(i).match.frames, matcher_.videos(i).conversions);
  call();
  for (size_t i = 0; i < members_.size(); ++i) {
    const VideoPair& videos = matcher_.videos(i);
    const auto& [map, conversions] = before[i];
    const GroupState& group = groups_[members_[i].group];
    const uint64_t common = videos.conversions == conversions ? videos.match.frames.common_pairs(map) : 0;
    if (videos.conversions != conversions || common < std::min(group.next, map.size()))
      members_[i].valid_pairs = common;
    if (members_[i].checker && videos.match.frames != map) members_[i].checker->restart_clock();

    // A track cannot go back, so the reader is outdated if it has already passed the new map's next pair.
    const std::optional<FramePair> pair = videos.match.frames.at(group.next);
    const bool passed = pair && members_[i].alive && supply_->has_passed(i, *pair);
    const bool parted = members_[i].alive && std::ranges::any_of(group.renditions, [&](size_t other) {
                          return !share_reference(videos, matcher_.videos(other));
                        });
    outdated_ |= members_[i].valid_pairs || passed || parted;
  }
  if (!outdated_) supply_->follow_maps();
}

bool PairReader::has_next_pair(size_t rendition, const GroupState& group) {
  Member& member = members_[rendition];
  const VideoPair& videos = matcher_.videos(rendition);
  const bool ends =
      group.next >= videos.end() || (videos.match.complete && group.next >= videos.match.frames.size());
  if (ends) member.checker->finish();
  if (member.checker->has_doubts()) {
    consult(
        [&] { matcher_.resolve(rendition, group.next, member.checker->take_doubts(), group.destination); });
    return false;
  }
  if (ends) {
    consult([&] { matcher_.stop(rendition, group.next, *member.checker, group.destination); });
    close(rendition);
    return false;
  }
  if (videos.match.frames.at(group.next)) return true;
  consult([&] { matcher_.extend_map(rendition, group.next, group.destination); });
  return false;
}

bool PairReader::has_frames(size_t rendition, GroupState& group) {
  Member& member = members_[rendition];
  const FrameMap& map = matcher_.videos(rendition).match.frames;
  const FramePair pair = map.at(group.next).value();
  const FrameSupply::Found reference = supply_->find(rendition, Side::kReference, group.next);
  const FrameSupply::Found distorted = supply_->find(rendition, Side::kDistorted, group.next);
  if (reference.frame != nullptr && distorted.frame != nullptr) return true;
  member.checker->finish();
  if (member.checker->has_doubts()) return false;

  // A reader that starts late may have started beyond the end.
  const auto lacking = [](const TrackProgress& track, uint64_t frame) {
    return frame - std::min(frame, track.position());
  };
  const uint64_t beyond =
      std::max(lacking(reference.progress, pair.reference), lacking(distorted.progress, pair.distorted));
  const Matcher::End end{reference.progress, distorted.progress, member.checker->pairs_since_proof()};
  consult([&] {
    matcher_.resolve_end(rendition, group.next - std::min(group.next, beyond), end, group.destination);
  });
  return false;
}

std::optional<Pairs> PairReader::step(GroupState& group) {
  std::vector<size_t> alive;
  std::ranges::copy_if(group.renditions, std::back_inserter(alive),
                       [&](size_t rendition) { return members_[rendition].alive; });
  if (group.next > kMaxFrames - 1) fail("the videos pass the limit of {} frames", kMaxFrames);
  Pairs pairs{.group = static_cast<size_t>(&group - groups_.data()),
              .index = static_cast<uint32_t>(group.next),
              .members = std::vector<Pairs::Member>(group.renditions.size())};
  if (alive.empty()) {
    group.ended = true;
    return pairs;
  }
  if (!std::ranges::all_of(alive, [&](size_t rendition) { return has_next_pair(rendition, group); }))
    return std::nullopt;

  supply_->approach(alive, group.next);
  if (!std::ranges::all_of(alive, [&](size_t rendition) { return has_frames(rendition, group); }))
    return std::nullopt;

  const Frame& ours = *supply_->find(alive.front(), Side::kReference, group.next).frame;
  pairs.reference = ours.picture;
  pairs.scored = supply_->scored(alive.front());
  for (size_t i = 0; i < group.renditions.size(); ++i) {
    const size_t rendition = group.renditions[i];
    Member& member = members_[rendition];
    if (!member.alive) continue;
    const VideoPair& videos = matcher_.videos(rendition);
    const Frame& theirs = *supply_->find(rendition, Side::kDistorted, group.next).frame;
    Pairs::Member& given = pairs.members[i] = {.present = true,
                                               .picture = theirs.picture,
                                               .time = videos.seconds(Side::kDistorted, theirs.time),
                                               .bitrate = theirs.bitrate};
    given.marks =
        member.checker->add({ours, videos.seconds(Side::kReference, ours.time)}, {theirs, given.time});
    given.reference_change = member.checker->reference_change();
    given.doubted = member.checker->has_doubts();
    for (const Side side : {Side::kDistorted, Side::kReference}) {
      release_before(videos.video(side), frame_of(videos.match.frames.at(group.next).value(), side),
                     videos.recipe(side).deinterlacing, /*keep_history=*/true);
    }
  }
  ++group.next;
  return pairs;
}

}  // namespace lockstep::video
