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

// The job writes a frame's scores long after its pictures are gone. So this turns the sums into scores of its
// own as they come. Those only decide what is kept, and a frame that they miss is read again.
class KeptFrames {
 public:
  // Whether reading again would be impossible, or would cost more than converting the chroma of all frames.
  static bool are_worthwhile(const job::Job& job);

  // If a video is a pipe, it also keeps the frames at those places. The job must outlive it.
  KeptFrames(const job::Job& job, std::vector<video::Length> places);

  // Sets the observer's on_pair and on_sums. It must not outlive this.
  void watch_through(job::Observer& observer);

  // Empty if it was not kept.
  video::PicturePair find(const video::PairChoice& choice) const;

 private:
  struct Candidate {
    uint32_t frame = 0;
    double quality = 0;  // The score, negated if lower is better.
  };

  // The worst moments so far of one score.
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
    uint32_t summed = 0;  // The frames that the writer has had.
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
  std::deque<Track> tracks_;        // By rendition.
  size_t most_candidates_ = 1;      // In each ranking.
  bool keeps_comparisons_ = false;  // Each rendition's candidates are kept for all.
};

}  // namespace lockstep::report
