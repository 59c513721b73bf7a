// Turns one rendition's sums into scores. It holds the latest ones back, since the checks may yet find that
// their pairs were the wrong ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "app/job/job.h"
#include "engine/ladder_plan.h"
#include "engine/score_writer.h"
#include "video/pair/pair_reader.h"

namespace lockstep::job {

class ScoreKeeper {
 public:
  // Empties the scores of the rendition, which must have its plan. All arguments must outlive it.
  ScoreKeeper(std::span<Rendition> renditions, size_t index, const Settings& settings,
              const Observer& observer);

  // The first frame whose sums it lacks.
  uint32_t next_frame() const { return next_; }
  bool ended() const { return ended_; }

  // Both pass over frames that it has. `video` is the rendition's place in the plan that made the sums.
  void note_pair(uint32_t frame, const video::Pairs::Member& pair);
  void add_sums(uint32_t frame, const LadderPlan& plan, size_t video, std::span<const std::byte> sums);

  // Scores all frames that are held back, unless the last pair has raised a doubt.
  void release();

  // No more sums will come.
  void end();

  // Forgets the frames from that one on. False if some of those have their scores already.
  bool rewind(uint64_t frame);

 private:
  void write_all_but(size_t held);
  void finish_frames(uint32_t undecided);

  Rendition& rendition_;
  size_t index_;
  const Settings& settings_;
  const Observer& observer_;
  Plan plan_;  // For this rendition alone.
  size_t most_held_;
  uint32_t first_;
  uint32_t next_;
  uint32_t written_ = 0;
  bool doubted_ = false;
  bool ended_ = false;
  std::deque<FrameSums> held_;
  std::optional<ScoreWriter> writer_;  // Null for a chunk, which keeps its sums.
  std::vector<Predictor> predictors_;
};

}  // namespace lockstep::job
