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

// Every callback is optional. They are called one at a time, from Job::run() or Job::settle().
struct Observer {
  // This is called just before a pair is scored. The pictures may be kept, may be on a GPU, and may be empty
  // unless `needs_pictures` lists the frame. If the match is revised, a frame comes again with its new pair.
  std::function<void(size_t rendition, uint32_t frame, const Picture& reference, const Picture& distorted)>
      on_pair;
  std::vector<uint32_t> needs_pictures;
  // Unless this is set, the pictures have only the planes that the metrics read.
  bool needs_chroma = false;

  // This is called as soon as a frame's sums are computed. Its scores follow many frames later, once the
  // checks have accepted the pair. If the match is revised, a frame comes again.
  std::function<void(size_t rendition, const FrameSums& sums)> on_sums;

  // This is called once the rendition's table has every metric and each model's own score for the frame. A
  // rendition's frames come in order, except those that subsampling leaves out. They cannot be taken back, so
  // a revision of the match that reaches them is an error.
  std::function<void(size_t rendition, uint32_t frame)> on_frame;

  // `done` counts the pairs that have been handed to the scorers, over all renditions.
  std::function<void(uint64_t done, std::optional<uint64_t> expected)> on_progress;

  // This is asked before and after each read. Frames that are finished by then have the same scores as in a
  // whole run.
  std::function<bool()> should_stop;
};

struct Outcome {
  bool stopped = false;
  // This counts the pairs of all renditions.
  uint64_t pairs = 0;
  double seconds = 0;

  // If the videos were read in segments, this lists each session's device and how many frames it scored.
  std::vector<std::pair<std::string, uint64_t>> sessions;
};

class Job {
 public:
  // Checks everything that can be checked before the first frame. `videos` may supply all videos, starting
  // with the reference, or only those whose paths are empty.
  explicit Job(Settings settings, Hooks hooks = {}, std::vector<video::Video> videos = {});
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  // A job can be run only once.
  Outcome run(const Observer& observer = {});

  // These are the parts of run(), for a caller who supplies the frames one by one. step() reads and scores at
  // most one pair of each rendition, and returns false at the end.
  void start(const Observer& observer = {});
  bool step();
  Outcome finish();

  // Adds the caller's own note or warning, about one rendition or, with null, about all.
  void report(std::optional<size_t> rendition, const Diagnostic& diagnostic);

  // settle() finishes every frame that can be scored from the input so far. It may be called from another
  // thread while run() is waiting for input.
  enum class Reason { kStalled, kStopping };
  void settle(Reason reason);

  // Returns the settings with master playlists expanded, and with `input.keep_colours` set as the models need
  // it.
  const Settings& settings() const;
  const video::SourceInfo& reference() const;
  std::span<const Rendition> renditions() const;

  // Returns the number of pairs that the headers promise, which is known before the run.
  std::optional<uint64_t> expected_pairs(size_t rendition) const;

  // True if, as far as the packets tell, a chunk can start at any pair without reading the earlier ones.
  bool pairs_can_be_sought() const;

  // These read the videos again, after the run or without one. They return empty results for a pipe.
  std::vector<video::PicturePair> read_pairs(std::span<const video::PairChoice> choices) const;
  std::vector<video::CodedFrame> read_coded_frames(size_t rendition) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lockstep::job
