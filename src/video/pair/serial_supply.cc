// Reads each video once, from front to back, however many groups need the reference.
#include <algorithm>
#include <deque>

#include "video/pair/frame_supply.h"

namespace lockstep::video {
namespace {

class SerialSupply final : public FrameSupply {
 public:
  SerialSupply(Matcher& matcher, std::span<const Group> groups)
      : matcher_(matcher), members_(matcher.inputs().renditions()) {
    Inputs& inputs = matcher.inputs();
    inputs.catch_up_pipes();
    const Pipeline pipeline = inputs.pipeline();

    // Each distinct conversion of the reference is made once.
    std::vector<Recipe> recipes;
    std::vector<Destination> destinations;
    for (const Group& group : groups) {
      const Recipe& recipe = matcher.videos(group.renditions.front()).conversions.reference;
      const size_t reference = std::ranges::find(recipes, recipe) - recipes.begin();
      const Destination wanted =
          checked_destination(matcher, group, group.renditions.front(), Side::kReference);
      if (reference == recipes.size()) {
        recipes.push_back(recipe);
        destinations.push_back(wanted);
      }
      destinations[reference].chroma |= wanted.chroma;
      destinations[reference].convert_on_device &= wanted.convert_on_device;
      if (!wanted.decoders) destinations[reference].decoders = nullptr;
      for (const size_t rendition : group.renditions) {
        members_.at(rendition).reference = reference;
        members_[rendition].track.emplace(
            pipeline.open(inputs.distorted(rendition), matcher.videos(rendition).conversions.distorted,
                          checked_destination(matcher, group, rendition, Side::kDistorted)),
            inputs.sink(rendition));
      }
    }
    std::vector<std::unique_ptr<Source>> sources =
        pipeline.open_shared(inputs.reference(), recipes, destinations);
    for (size_t i = 0; i < sources.size(); ++i)
      references_.push_back({recipes[i], Track(std::move(sources[i]), sink_of_reference(i))});
  }

  void approach(std::span<const size_t> renditions, uint64_t index) override {
    const FramePair first = pair_of(renditions.front(), index);
    advance_references(stored_reference_frame(matcher_.videos(renditions.front()), first));
    track_of(renditions.front(), Side::kReference).prefetch(first.reference);
    for (const size_t rendition : renditions)
      track_of(rendition, Side::kDistorted).prefetch(pair_of(rendition, index).distorted);
  }

  Found find(size_t rendition, Side side, uint64_t index) override {
    Track& track = track_of(rendition, side);
    return {track.at(frame_of(pair_of(rendition, index), side)), track};
  }

  bool has_passed(size_t rendition, FramePair pair) const override {
    const Member& member = members_[rendition];
    return member.track.value().position() > pair.distorted + 1 ||
           references_[member.reference].track.value().position() > pair.reference + 1;
  }

  void close(size_t rendition) override {
    const size_t reference = members_[rendition].reference;
    members_[rendition].track.reset();
    const auto still_reads = [&](const Member& other) { return other.track && other.reference == reference; };
    if (std::ranges::none_of(members_, still_reads)) references_[reference].track.reset();
  }

 private:
  struct Member {
    size_t reference = 0;
    // The track is null once the rendition has ended.
    std::optional<Track> track;
  };
  struct Reference {
    Recipe recipe;
    // The track is null once all renditions that use it have ended.
    std::optional<Track> track;
  };

  FramePair pair_of(size_t rendition, uint64_t index) const {
    return matcher_.videos(rendition).match.frames.at(index).value();
  }

  Track& track_of(size_t rendition, Side side) {
    Member& member = members_[rendition];
    return (side == Side::kReference ? references_[member.reference].track : member.track).value();
  }

  WarningSink sink_of_reference(size_t reference) const {
    std::vector<size_t> listeners;
    for (size_t i = 0; i < members_.size(); ++i) {
      if (members_[i].track && members_[i].reference == reference) listeners.push_back(i);
    }
    return matcher_.inputs().sink_of_all(std::move(listeners));
  }

  // A stored frame is kept until every conversion of the reference has read it, so none of them may fall
  // behind.
  void advance_references(uint64_t stored_frame) {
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

  Matcher& matcher_;
  // There is one member for each rendition.
  std::deque<Member> members_;
  std::deque<Reference> references_;
  // If the reference has several conversions, all have reached this frame of its file.
  uint64_t stored_position_ = 0;
};

}  // namespace

std::unique_ptr<FrameSupply> supply_in_order(Matcher& matcher, std::span<const Group> groups) {
  return std::make_unique<SerialSupply>(matcher, groups);
}

}  // namespace lockstep::video
