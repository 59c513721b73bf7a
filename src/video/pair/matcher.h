// Makes and revises the match of each rendition. A match starts as an assumption from the headers. While the
// pairs are read, cheap checks (pair_checker.h) may raise doubts. The matcher answers a doubt with a review
// (time_review.h, picture_review.h), which examines the videos more closely and may change the match.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "video/pair/pair_checker.h"
#include "video/pair/picture_review.h"

namespace lockstep::video {

struct MatchRequest {
  int least_depth = 8;

  // `known` is a match from an earlier run of the same videos, whose frame map is used only if it is
  // complete. Without it, the two interpretations give the tags that the user has corrected.
  std::optional<Match> known;
  Interpretation reference;
  Interpretation distorted;
};

class Matcher {
 public:
  // Matches by the headers, and by a few pictures where the headers leave a choice. There is one request for
  // each rendition, and `inputs` must outlive the matcher. Any method throws an Error if two videos cannot be
  // compared.
  Matcher(Inputs& inputs, std::span<const MatchRequest> requests);
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;

  Inputs& inputs() const { return inputs_; }
  const VideoPair& videos(size_t rendition) const { return renditions_.at(rendition).videos; }

  struct Plans {
    // Reading starts after the first pair, as for a chunk, so the checks will not see the earlier ones.
    bool starts_late = false;
    // Scores are streamed as they come, so they cannot be revised.
    bool irrevocable = false;
  };

  // Call this before reading. It indexes the videos at once if a doubt is likely, or would come too late.
  void anticipate(size_t rendition, const Plans& plans, const Destination& destination);

  // True if a reader can start at any pair without reading or indexing the earlier ones.
  bool pairs_can_be_sought(size_t rendition) const;

  // The remaining methods are for a PairReader. `next` is the index of the pair that it would read next.

  PairChecker::Checks checks(size_t rendition) const;
  void resolve(size_t rendition, uint64_t next, const Doubts& doubts, const Destination& destination);

  // Extends an incomplete map that does not have the pair `next`.
  void extend_map(size_t rendition, uint64_t next, const Destination& destination);

  // Describes the two tracks when one of them has no frame for the next pair.
  struct End {
    const TrackProgress& reference;
    const TrackProgress& distorted;
    std::optional<uint64_t> pairs_since_proof;
  };
  void resolve_end(size_t rendition, uint64_t next, const End& end, const Destination& destination);

  // Says that reading has stopped, since no more pairs are wanted or the map has no more.
  void stop(size_t rendition, uint64_t next, const PairChecker& checker, const Destination& destination);

 private:
  struct Rendition {
    Rendition(Matcher& matcher, size_t index)
        : videos{matcher.inputs_, index},
          time(videos),
          pictures(videos, [&matcher] { matcher.plan_all_conversions(); }) {}

    // True if the rendition is indexed before its first pair is read.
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
