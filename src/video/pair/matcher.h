// Makes the match of each rendition, and decides after each doubt what must be reviewed.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "video/pair/pair_watch.h"
#include "video/pair/picture_review.h"

namespace lockstep::video {

struct MatchRequest {
  int least_depth = 8;

  // A match from an earlier run of the same videos, whose map counts if it is complete. Or else the tags that
  // the user has corrected.
  std::optional<Match> known;
  Interpretation reference;
  Interpretation distorted;
};

class Matcher {
 public:
  // Matches by the headers, and by a few pictures where those leave a choice. There is a request for each
  // rendition. The inputs must outlive it. All calls throw an Error if two videos cannot be compared.
  Matcher(Inputs& inputs, std::span<const MatchRequest> requests);
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;

  Inputs& inputs() const { return inputs_; }
  const VideoPair& videos(size_t rendition) const { return renditions_.at(rendition).videos; }

  struct Plans {
    bool starts_late = false;  // The first pairs will not be read, so nothing would notice what they show.
    bool irrevocable = false;  // Scores leave the program as they come.
  };

  // Before reading: indexes at once where a doubt is to be expected, or would come too late.
  void anticipate(size_t rendition, const Plans& plans, const Destination& destination);

  // Whether a reader can start at any pair without reading those before, or indexing them.
  bool pairs_can_be_sought(size_t rendition) const;

  // A reader makes the remaining calls. `next` is the index of the pair that it would read next.

  PairWatch::Checks checks(size_t rendition) const;
  void resolve(size_t rendition, uint64_t next, const Doubts& doubts, const Destination& destination);

  // The map has no such pair, and is not complete.
  void extend_map(size_t rendition, uint64_t next, const Destination& destination);

  // A track lacks the frame of that pair.
  struct End {
    const TrackProgress& reference;
    const TrackProgress& distorted;
    std::optional<uint64_t> pairs_since_proof;
  };
  void resolve_end(size_t rendition, uint64_t next, const End& end, const Destination& destination);

  // No more pairs are wanted, or the map has no more.
  void stop(size_t rendition, uint64_t next, const PairWatch& watch, const Destination& destination);

 private:
  struct Rendition {
    Rendition(Matcher& matcher, size_t index)
        : videos{matcher.inputs_, index},
          time(videos),
          pictures(videos, [&matcher] { matcher.plan_all_conversions(); }) {}

    // Whether it is indexed before its first pair is read.
    bool starts_with_review() const {
      return pictures.needs_alignment() || (videos.settings().align && videos.follows_pictures());
    }

    VideoPair videos;
    TimeReview time;
    PictureReview pictures;
    int least_depth = 8;
  };

  static void begin(Rendition& rendition, const MatchRequest& request);
  static void release_skipped_frames(const VideoPair& videos);
  static void resolve_lengths(VideoPair& videos);
  void plan_all_conversions();
  void review(Rendition& rendition, uint64_t next, const Destination& destination);
  void review_ladder(Rendition& first, const Destination& destination);

  Inputs& inputs_;
  std::deque<Rendition> renditions_;
};

}  // namespace lockstep::video
