// Runs a Plan over a stream of pictures.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "lockstep/picture.h"
#include "lockstep/plan.h"
#include "lockstep/score_table.h"

namespace lockstep {

struct ScorerSettings {
  unsigned threads = 0;  // CPU workers; 0 is the calling thread alone. Excess threads are capped.

  // A GPU is kept busy by several submissions of several frames each. 0 picks what suits the frame size.
  unsigned frames_per_submission = 0;
  unsigned submissions_in_flight = 0;  // fewer are used if their scratch memory would pass 2 GiB

  // Sees the raw sums of each frame, in order. For integer metrics they do not depend on where they were
  // made.
  std::function<void(uint32_t index, std::span<const std::byte> sums)> on_sums;

  // Makes the stream a part of a clip: `on_sums` sees the frames from this one on, and no score is written.
  // The first picture pushed is that of Plan::lead_in() frames earlier, or of frame 0.
  std::optional<uint32_t> chunk_start;

  // A sample above the depth's maximum would give a wrong score, so pictures of 9 to 15 bits are searched for
  // one. Turn it off only for pictures that are known to have none.
  bool check_samples = true;
};

// Use it from one thread at a time. Scores are written into the tables only during its calls. A failure of a
// worker or a device is thrown by the next call and by every later one; a refused argument changes nothing.
class Scorer {
 public:
  // One table per distorted video; they must outlive the Scorer.
  Scorer(const Plan& plan, std::span<ScoreTable> tables, const ScorerSettings& settings = {});
  Scorer(const Plan& plan, std::span<ScoreTable* const> tables, const ScorerSettings& settings = {});
  Scorer(const Plan& plan, ScoreTable& table, const ScorerSettings& settings = {})
      : Scorer(plan, std::span(&table, 1), settings) {}
  ~Scorer();
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;

  // Host pictures that reach the plan's device fastest. Any other picture works too.
  const PicturePool& pictures() const;

  // Blocks while too many frames are in flight. With a motion metric indices must run 0, 1, 2, ...;
  // otherwise they only must not repeat.
  void push(uint32_t index, const Picture& reference, std::span<const Picture> distorted);
  void push(uint32_t index, const Picture& reference, const Picture& distorted) {
    push(index, reference, std::span(&distorted, 1));
  }

  // Writes every score of the frames up to `index` that the pictures pushed so far decide.
  void wait_for(uint32_t index);

  // For a stream with a `chunk_start`: finishes the frames in flight, and goes on as if it were new and
  // started there. That keeps the memory and the kernels that it has set up.
  void leap_to(uint32_t chunk_start);

  // Ends one distorted video as `flush` would. Later frames still need a picture in its place, such as the
  // reference, which gets no scores.
  void end_video(int video);

  // Ends the stream and writes the remaining scores.
  void flush();

 private:
  class Stream;
  std::unique_ptr<Stream> stream_;
};

}  // namespace lockstep
