// Turns one rendition's sums into scores. The latest sums are held back, since the checks may still find that
// the wrong frames were paired.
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
  // Clears the scores of the rendition, which must already have its plan. All arguments must outlive the
  // keeper.
  ScoreKeeper(std::span<Rendition> renditions, size_t index, const Settings& settings,
              const Observer& observer);

  // Returns the first frame whose sums have not been added.
  uint32_t next_frame() const { return next_; }
  bool ended() const { return ended_; }

  // Both ignore frames that the keeper already has. `video` is the rendition's position in the plan that made
  // the sums.
  void note_pair(uint32_t frame, const video::Pairs::Member& pair);
  void add_sums(uint32_t frame, const LadderPlan& plan, size_t video, std::span<const std::byte> sums);

  // Scores all frames that are held back, unless the last pair has raised a doubt.
  void release();

  // Scores the remaining frames, once no more sums will come.
  void end();

  // Forgets the frames from `frame` on. Returns false, and does nothing, if some of them are already scored.
  bool rewind(uint64_t frame);

 private:
  void write_all_but(size_t held);
  void finish_frames(uint32_t undecided);

  Rendition& rendition_;
  size_t index_;
  const Settings& settings_;
  const Observer& observer_;
  // This plan is for the one rendition, whereas the sums may come from a plan for its whole group.
  Plan plan_;
  size_t most_held_;
  uint32_t first_;
  uint32_t next_;
  uint32_t written_ = 0;
  bool doubted_ = false;
  bool ended_ = false;
  std::deque<FrameSums> held_;
  // A chunk has no writer, since it keeps its sums and makes no scores.
  std::optional<ScoreWriter> writer_;
  std::vector<Predictor> predictors_;
};

}  // namespace lockstep::job
