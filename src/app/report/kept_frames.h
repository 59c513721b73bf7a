// Keeps the pictures of the worst frames so far while a job runs, so that a report need not decode them
// again.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/job/job.h"

namespace lockstep::report {

// The job writes a frame's scores long after its pictures are gone, so this class computes its own scores
// from the sums as they arrive. Those scores only decide what is kept, and a frame that they miss is read
// again.
class KeptFrames {
 public:
  // True if reading the frames again would be impossible, or would cost more than converting the chroma of
  // all frames.
  static bool are_worthwhile(const job::Job& job);

  // If any video is a pipe, the frames at `places` are kept too. The job must outlive this object.
  KeptFrames(const job::Job& job, std::vector<video::Length> places);

  // Sets the observer's on_pair and on_sums. The observer must not outlive this object.
  void watch_through(job::Observer& observer);

  // Returns the pair's pictures, which are empty if they were not kept.
  video::PicturePair find(const video::PairChoice& choice) const;

 private:
  struct Candidate {
    uint32_t frame = 0;
    double quality = 0;  // This is the score, negated if lower is better.
  };

  // A ranking holds the worst moments so far of one score.
  struct Ranking {
    std::string score;
    std::vector<Candidate> candidates;
  };

  struct Preview {
    Preview(const job::Rendition& rendition, bool predict);

    Plan plan;
    ScoreTable table;
    ScoreWriter writer{plan.steps(), table, ScoreWriter::FramesOnly()};
    std::vector<Predictor> predictors;
    std::vector<Ranking> rankings;
    // This counts the frames whose sums the writer has received.
    uint32_t summed = 0;
    uint32_t ranked = 0;
    uint32_t longest_delay = 0;
  };

  struct Track {
    std::optional<Preview> preview;
    std::map<uint32_t, video::PicturePair> pairs;
  };

  void add_pair(size_t rendition, uint32_t frame, video::PicturePair pair);
  void add_sums(size_t rendition, const FrameSums& sums);
  void rank(size_t rendition, uint32_t frame, Ranking& ranking) const;
  bool is_wanted(size_t rendition, uint32_t frame) const;
  bool is_requested(size_t rendition, uint32_t frame) const;

  const job::Job& job_;
  std::vector<video::Length> places_;
  // There is one track for each rendition.
  std::deque<Track> tracks_;
  // Each ranking holds at most this many candidates.
  size_t most_candidates_ = 1;
  // If true, a frame that is a candidate in one rendition is kept in all of them.
  bool keeps_comparisons_ = false;
};

}  // namespace lockstep::report
