// Gives each group a reader of segments, whose sessions decode the reference for that group alone.
#include <algorithm>
#include <deque>

#include "video/pair/frame_supply.h"
#include "video/pair/segment_reader.h"

namespace lockstep::video {
namespace {

class SegmentSupply final : public FrameSupply {
 public:
  SegmentSupply(Matcher& matcher, std::span<const Group> groups)
      : matcher_(matcher), members_(matcher.inputs().renditions()) {
    for (const Group& group : groups) {
      for (size_t i = 0; i < group.renditions.size(); ++i)
        members_.at(group.renditions[i]) = {.group = groups_.size(), .input = i + 1, .open = true};
      groups_.emplace_back(group.renditions).reader.emplace(work_of(group));
    }
    matcher.inputs().release_sessions = [this] {
      for (GroupReader& group : groups_) {
        if (group.reader) group.reader->release_sessions();
      }
    };
  }
  ~SegmentSupply() override { matcher_.inputs().release_sessions = nullptr; }
  SegmentSupply(const SegmentSupply&) = delete;
  SegmentSupply& operator=(const SegmentSupply&) = delete;

  void approach(std::span<const size_t> /*renditions*/, uint64_t /*index*/) override {}

  Found find(size_t rendition, Side side, uint64_t index) override {
    const Member& member = members_[rendition];
    const PairRecord::Part& part =
        groups_[member.group].reader.value().at(index).parts[side == Side::kReference ? 0 : member.input];
    return {part.frame ? &*part.frame : nullptr, part.progress};
  }

  const PairRecord* scored(size_t rendition) const override {
    const std::optional<PairRecord>& record = groups_[members_[rendition].group].reader.value().latest();
    return record ? &*record : nullptr;
  }

  // Sessions could go back, but this answers as a single track would, so that the checks restart at the same
  // pairs either way.
  bool has_passed(size_t rendition, FramePair pair) const override {
    const PairRecord* record = scored(rendition);
    return record != nullptr &&
           (record->parts[members_[rendition].input].progress.position() > pair.distorted + 1 ||
            record->parts.front().progress.position() > pair.reference + 1);
  }

  void follow_maps() override {
    for (GroupReader& group : groups_) {
      if (group.reader) group.reader->follow(maps_of(group.renditions));
    }
  }

  void close(size_t rendition) override {
    members_[rendition].open = false;
    GroupReader& group = groups_[members_[rendition].group];
    if (std::ranges::none_of(group.renditions, [&](size_t other) { return members_[other].open; }))
      group.reader.reset();
  }

 private:
  struct Member {
    size_t group = 0;
    // This is the rendition's position among the inputs of its group's reader.
    size_t input = 0;
    bool open = false;
  };
  struct GroupReader {
    explicit GroupReader(std::vector<size_t> members) : renditions(std::move(members)) {}

    std::vector<size_t> renditions;
    std::optional<SegmentReader> reader;
  };

  // Returns the map of each input. The reference comes first, and takes the longest rendition's map.
  std::vector<FrameMap> maps_of(std::span<const size_t> renditions) const {
    std::vector<FrameMap> maps(1);
    for (const size_t rendition : renditions) {
      const VideoPair& videos = matcher_.videos(rendition);
      maps.push_back(videos.match.frames.slice(0, videos.end()));
    }
    maps.front() = std::ranges::max(maps, {}, &FrameMap::size);
    return maps;
  }

  SegmentWork work_of(const Group& group) const {
    Inputs& inputs = matcher_.inputs();
    SegmentWork work{
        .pipeline = inputs.pipeline(),
        .sessions = group.sessions,
        .first_scored = group.first_scored,
        .keeps_pictures = [first = group.first_pair, needed = group.needs_pictures](uint64_t index) {
          return (index >= first && PairChecker::inspects(index - first)) || (needed && needed(index));
        }};
    const std::vector<FrameMap> maps = maps_of(group.renditions);
    const auto add = [&](size_t rendition, Side side, WarningSink report) {
      const VideoPair& videos = matcher_.videos(rendition);
      const Destination destination = checked_destination(matcher_, group, rendition, side);
      work.inputs.push_back({&videos.video(side), videos.recipe(side), maps[work.inputs.size()], side,
                             destination.thumbnails, destination.sparse_chroma_from, std::move(report)});
    };
    add(group.renditions.front(), Side::kReference, inputs.sink_of_all(group.renditions));
    for (const size_t rendition : group.renditions) add(rendition, Side::kDistorted, inputs.sink(rendition));
    return work;
  }

  Matcher& matcher_;
  // There is one member for each rendition.
  std::vector<Member> members_;
  std::deque<GroupReader> groups_;
};

}  // namespace

std::unique_ptr<FrameSupply> supply_in_segments(Matcher& matcher, std::span<const Group> groups) {
  return std::make_unique<SegmentSupply>(matcher, groups);
}

}  // namespace lockstep::video
