#include "video/pair/pair_reader.h"

#include <algorithm>
#include <utility>

#include "core/fail.h"

namespace lockstep::video {

bool share_reference(const VideoPair& one, const VideoPair& other) {
  return one.conversions.reference == other.conversions.reference &&
         one.match.frames.shares_reference(other.match.frames);
}

PairReader::PairReader(Matcher& matcher, std::vector<Group> groups, Access access)
    : matcher_(matcher), access_(access), members_(matcher.inputs().renditions()) {
  Inputs& inputs = matcher.inputs();
  inputs.catch_up_pipes();
  for (Group& given : groups) {
    GroupState& group = groups_.emplace_back(GroupState{std::move(given)});
    group.next = group.first_pair;
    for (const size_t rendition : group.renditions) {
      Member& member = members_.at(rendition);
      const bool checked = access == Access::kChecked;
      member.group = groups_.size() - 1;
      member.track.emplace(
          (checked ? inputs.pipeline() : inputs.serial_pipeline())
              .open(inputs.distorted(rendition), matcher.videos(rendition).conversions.distorted,
                    destination_of(group, Side::kDistorted, rendition)),
          checked ? inputs.sink(rendition) : ignore_warning);
      if (checked) member.watch.emplace(matcher.checks(rendition));
    }
  }
  open_references();
}

Destination PairReader::destination_of(const GroupState& group, Side side, size_t rendition) const {
  const VideoPair& videos = matcher_.videos(rendition);
  Destination destination = group.destination;
  destination.thumbnails = access_ == Access::kChecked && matcher_.checks(rendition).pictures;
  if (side == Side::kReference || videos.in_order())
    destination.sparse_chroma_from = frame_of(videos.start, side);
  return destination;
}

// Each distinct conversion of the reference is made once.
void PairReader::open_references() {
  std::vector<Recipe> recipes;
  std::vector<Destination> destinations;
  std::vector<std::vector<size_t>> listeners;
  for (GroupState& group : groups_) {
    const size_t first = group.renditions.front();
    const Recipe& recipe = matcher_.videos(first).conversions.reference;
    const Destination wanted = destination_of(group, Side::kReference, first);
    group.reference = std::ranges::find(recipes, recipe) - recipes.begin();
    if (group.reference == recipes.size()) {
      recipes.push_back(recipe);
      destinations.push_back(wanted);
      listeners.emplace_back();
    }
    destinations[group.reference].chroma |= wanted.chroma;
    destinations[group.reference].decode_on_device &= wanted.decode_on_device;
    if (access_ == Access::kChecked)
      std::ranges::copy(group.renditions, std::back_inserter(listeners[group.reference]));
  }
  Inputs& inputs = matcher_.inputs();
  const Pipeline pipeline = access_ == Access::kChecked ? inputs.pipeline() : inputs.serial_pipeline();
  std::vector<std::unique_ptr<Source>> sources =
      pipeline.open_shared(inputs.reference(), recipes, destinations);
  for (size_t i = 0; i < sources.size(); ++i) {
    const auto tell = [&inputs, renditions = listeners[i]](const Diagnostic& diagnostic) {
      for (const size_t rendition : renditions) inputs.sink(rendition)(diagnostic);
    };
    references_.push_back({recipes[i], Track(std::move(sources[i]), tell)});
  }
}

void PairReader::advance_to(uint64_t index) {
  for (GroupState& group : groups_) group.next = std::max(group.next, index);
}

std::optional<Pairs> PairReader::next() {
  while (GroupState* group = outdated_ ? nullptr : hindmost_group()) {
    if (std::optional<Pairs> pairs = step(*group)) return pairs;
  }
  return std::nullopt;
}

// Null if a member has something to settle first.
std::optional<uint64_t> PairReader::next_stored_frame(const GroupState& group) const {
  std::optional<FramePair> pair;
  for (const size_t rendition : group.renditions) {
    const Member& member = members_[rendition];
    if (!member.track) continue;
    pair = matcher_.videos(rendition).match.frames.at(group.next);
    if (!pair || (member.watch && member.watch->has_doubts())) return std::nullopt;
  }
  if (!pair) return std::nullopt;
  return static_cast<double>(pair->reference) /
         frame_yield(references_[group.reference].recipe.deinterlacing);
}

// The reference is read once and never goes back, so the group that needs its earliest frame is next.
PairReader::GroupState* PairReader::hindmost_group() {
  GroupState* hindmost = nullptr;
  std::pair<uint64_t, uint64_t> least;
  for (GroupState& group : groups_) {
    if (group.ended) continue;
    if (groups_.size() == 1) return &group;
    const std::optional<uint64_t> stored = next_stored_frame(group);
    if (!stored) return &group;
    const auto alive = std::ranges::find_if(
        group.renditions, [&](size_t rendition) { return members_[rendition].track.has_value(); });
    const std::pair place(*stored, matcher_.videos(*alive).match.frames.at(group.next).value().reference);
    if (hindmost != nullptr && place >= least) continue;
    hindmost = &group;
    least = place;
  }
  return hindmost;
}

// A stored frame is kept until each conversion has had it, so none of them may fall behind.
void PairReader::advance_references(uint64_t stored_frame) {
  if (references_.size() == 1) return;
  const auto is_unread = [](const Reference& reference) {
    return !reference.track ||
           (reference.track->position() == 0 && reference.recipe.deinterlacing == Deinterlacing::kNone);
  };
  if (std::ranges::all_of(references_, is_unread)) {
    for (Reference& reference : references_) {
      if (reference.track) reference.track->skip_to(stored_frame);
    }
    stored_position_ = stored_frame;
  }
  for (; stored_position_ <= stored_frame; ++stored_position_) {
    for (auto& [recipe, track] : references_) {
      const auto frame =
          static_cast<uint64_t>(static_cast<double>(stored_position_) * frame_yield(recipe.deinterlacing));
      while (track && !track->ended() && track->position() <= frame) track->at(track->position());
    }
  }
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
    if (members_[i].watch && videos.match.frames != map) members_[i].watch->restart_clock();

    // A track may have been read up to the next pair, which it cannot go back from.
    const std::optional<FramePair> pair = videos.match.frames.at(group.next);
    const std::optional<Track>& reference = references_[group.reference].track;
    const bool passed =
        pair && members_[i].track &&
        (members_[i].track->position() > pair->distorted + 1 || reference->position() > pair->reference + 1);
    const bool parted = members_[i].track && std::ranges::any_of(group.renditions, [&](size_t other) {
                          return !share_reference(videos, matcher_.videos(other));
                        });
    outdated_ |= members_[i].valid_pairs || passed || parted;
  }
}

bool PairReader::has_next_pair(size_t rendition, const GroupState& group) {
  Member& member = members_[rendition];
  const VideoPair& videos = matcher_.videos(rendition);
  const uint32_t pause = videos.settings().pause_at;
  const bool enough = group.next >= videos.limit || (pause > 0 && group.next >= pause);
  const bool ends = enough || (videos.match.complete && group.next >= videos.match.frames.size());
  if (member.watch && ends) member.watch->finish();
  if (member.watch && member.watch->has_doubts()) {
    consult([&] { matcher_.resolve(rendition, group.next, member.watch->take_doubts(), group.destination); });
    return false;
  }
  if (ends) {
    if (member.watch)
      consult([&] { matcher_.stop(rendition, group.next, *member.watch, group.destination); });
    member.track.reset();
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
  Track& reference = *references_[group.reference].track;
  const bool has_reference = reference.at(pair.reference) != nullptr;
  if (member.track->at(pair.distorted) != nullptr && has_reference) return true;
  if (!member.watch) {
    member.track.reset();
    return false;
  }
  member.watch->finish();
  if (member.watch->has_doubts()) return false;

  // A reader that starts late may have started beyond the end.
  const auto lacking = [](const Track& track, uint64_t frame) {
    return frame - std::min(frame, track.position());
  };
  const uint64_t beyond =
      std::max(lacking(reference, pair.reference), lacking(*member.track, pair.distorted));
  const Matcher::End end{reference, *member.track, member.watch->pairs_since_proof()};
  consult([&] {
    matcher_.resolve_end(rendition, group.next - std::min(group.next, beyond), end, group.destination);
  });
  return false;
}

std::optional<Pairs> PairReader::step(GroupState& group) {
  std::vector<size_t> alive;
  std::ranges::copy_if(group.renditions, std::back_inserter(alive),
                       [&](size_t rendition) { return members_[rendition].track.has_value(); });
  if (group.next > kMaxFrames - 1) fail("the videos pass the limit of {} frames", kMaxFrames);
  Pairs pairs{.group = static_cast<size_t>(&group - groups_.data()),
              .index = static_cast<uint32_t>(group.next),
              .members = std::vector<Pairs::Member>(group.renditions.size())};
  Reference& reference = references_[group.reference];
  if (alive.empty()) {
    group.ended = true;
    const auto still_reads = [&](const GroupState& other) {
      return !other.ended && other.reference == group.reference;
    };
    if (std::ranges::none_of(groups_, still_reads)) reference.track.reset();
    return pairs;
  }
  if (!std::ranges::all_of(alive, [&](size_t rendition) { return has_next_pair(rendition, group); }))
    return std::nullopt;

  const auto pair_of = [&](size_t rendition) {
    return matcher_.videos(rendition).match.frames.at(group.next).value();
  };
  const uint64_t reference_frame = pair_of(alive.front()).reference;
  advance_references(next_stored_frame(group).value());
  reference.track->prefetch(reference_frame);
  for (const size_t rendition : alive) members_[rendition].track->prefetch(pair_of(rendition).distorted);
  if (!std::ranges::all_of(alive, [&](size_t rendition) { return has_frames(rendition, group); }))
    return std::nullopt;

  const Frame& ours = *reference.track->at(reference_frame);
  pairs.reference = ours.picture;
  Inputs& inputs = matcher_.inputs();
  for (size_t i = 0; i < group.renditions.size(); ++i) {
    const size_t rendition = group.renditions[i];
    Member& member = members_[rendition];
    if (!member.track) continue;
    const uint64_t number = pair_of(rendition).distorted;
    const Frame& theirs = *member.track->at(number);
    Pairs::Member& given =
        pairs.members[i] = {theirs.picture, member.track->info().seconds(theirs.time), theirs.bitrate};
    if (member.watch) {
      given.marks =
          member.watch->add({ours, reference.track->info().seconds(ours.time)}, {theirs, given.time});
      given.doubted = member.watch->has_doubts();
    }
    release_before(inputs.distorted(rendition), number,
                   matcher_.videos(rendition).conversions.distorted.deinterlacing, /*keep_history=*/true);
  }
  release_before(inputs.reference(), reference_frame, reference.recipe.deinterlacing, /*keep_history=*/true);
  ++group.next;
  return pairs;
}

}  // namespace lockstep::video
