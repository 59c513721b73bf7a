// Scores the renditions of a ladder, or one distorted video, against a reference.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "app/job/rendition.h"
#include "app/job/settings.h"
#include "engine/score_writer.h"
#include "lockstep/picture.h"
#include "video/pair/scattered_pairs.h"
#include "video/read/video.h"

namespace lockstep::job {

// All are optional. They are called one at a time, by `run` or `settle`.
struct Observer {
  // The pair is about to count. Its pictures may be kept, may lie on a GPU, and may be empty unless they are
  // needed. If the match is revised, a frame comes again with its new pair.
  std::function<void(size_t rendition, uint32_t frame, const Picture& reference, const Picture& distorted)>
      on_pair;
  std::vector<uint32_t> needs_pictures;
  bool needs_chroma = false;  // Without it, the pictures have only the planes that the metrics read.

  // The sums of a frame, as soon as they are made. Its scores follow only when the checks have passed its
  // pair, many frames later. If the match is revised, a frame comes again.
  std::function<void(size_t rendition, const FrameSums& sums)> on_sums;

  // Every metric and each model's own score of this frame is in the rendition's table. A rendition's frames
  // come in order; those that subsampling leaves out do not come. Since they cannot be taken back, a revision
  // of the match that reaches them is an error.
  std::function<void(size_t rendition, uint32_t frame)> on_frame;

  // Pairs handed to the scorers so far, over all renditions.
  std::function<void(uint64_t done, std::optional<uint64_t> expected)> on_progress;

  // Asked before and after each read. The frames finished by then have the scores of a whole run.
  std::function<bool()> should_stop;
};

struct Outcome {
  bool stopped = false;
  uint64_t pairs = 0;  // over all renditions
  double seconds = 0;

  // If the videos were read in segments: where each session worked, and how many frames it scored.
  std::vector<std::pair<std::string, uint64_t>> sessions;
};

class Job {
 public:
  // Checks all that can be checked before the first frame. The caller may supply all videos, the reference
  // first, or those whose paths are empty.
  explicit Job(Settings settings, Hooks hooks = {}, std::vector<video::Video> videos = {});
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  // Once only.
  Outcome run(const Observer& observer = {});

  // The parts of `run`, for a caller who supplies the frames one by one. A step reads and scores at most one
  // pair of each rendition, and gives false at the end.
  void start(const Observer& observer = {});
  bool step();
  Outcome finish();

  // Adds a note or a warning of the caller's, about one rendition or about all.
  void report(std::optional<size_t> rendition, const Diagnostic& diagnostic);

  // From another thread, while `run` may be waiting for input: finishes the frames that those read so far
  // decide.
  enum class Reason { kStalled, kStopping };
  void settle(Reason reason);

  // With master playlists expanded, and `input.keep_colours` as the models need it.
  const Settings& settings() const;
  const video::SourceInfo& reference() const;
  std::span<const Rendition> renditions() const;

  // As the headers promise it, before the run.
  std::optional<uint64_t> expected_pairs(size_t rendition) const;

  // Whether a chunk can start at any pair without reading those before, as far as the packets tell.
  bool pairs_can_be_sought() const;

  // These read the videos again, after the run or without one. A pipe gives nothing.
  std::vector<video::PicturePair> read_pairs(std::span<const video::PairChoice> choices) const;
  std::vector<video::CodedFrame> read_coded_frames(size_t rendition) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lockstep::job
