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
  // Sets the number of CPU workers. With 0, the calling thread does the work. Numbers far above the count of
  // cores are capped.
  unsigned threads = 0;

  // A GPU is kept busy by several submissions of several frames each. 0 picks what suits the frame size.
  unsigned frames_per_submission = 0;
  // Fewer submissions are used if their scratch memory would pass 2 GiB.
  unsigned submissions_in_flight = 0;

  // Is called with the raw sums of each frame, in order. The sums of integer metrics are the same on every
  // device.
  std::function<void(uint32_t index, std::span<const std::byte> sums)> on_sums;

  // Scores only a chunk of a clip: `on_sums` gets the frames from this index on, and no score is written.
  // Begin pushing Plan::lead_in() frames earlier, or at frame 0 if the clip has no such frame.
  std::optional<uint32_t> chunk_start;

  // A sample above the depth's maximum would give a wrong score, so pictures of 9 to 15 bits are searched for
  // one. Turn it off only for pictures that are known to have none.
  bool check_samples = true;
};

// Scores a stream of frames. Use it from one thread at a time. Scores are written into the tables only during
// its calls. A failure of a worker or a device is thrown by the next call and by every later one. A call
// whose arguments are refused changes nothing.
class Scorer {
 public:
  // Takes one table for each distorted video. The tables must outlive the Scorer.
  Scorer(const Plan& plan, std::span<ScoreTable> tables, const ScorerSettings& settings = {});
  Scorer(const Plan& plan, std::span<ScoreTable* const> tables, const ScorerSettings& settings = {});
  Scorer(const Plan& plan, ScoreTable& table, const ScorerSettings& settings = {})
      : Scorer(plan, std::span(&table, 1), settings) {}
  ~Scorer();
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;

  // Pictures from this pool are in the host memory that reaches the plan's device fastest. Any other picture
  // works too.
  const PicturePool& pictures() const;

  // Blocks while too many frames are in flight. With a motion metric indices must run 0, 1, 2, ...;
  // otherwise they only must not repeat.
  void push(uint32_t index, const Picture& reference, std::span<const Picture> distorted);
  void push(uint32_t index, const Picture& reference, const Picture& distorted) {
    push(index, reference, std::span(&distorted, 1));
  }

  // Writes every score of the frames up to `index`, except those that depend on frames not yet pushed.
  void wait_for(uint32_t index);

  // Finishes the frames in flight, and restarts the stream at another chunk. This is cheaper than a new
  // Scorer, since memory and kernels are kept. The stream must have been made with a `chunk_start`.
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
