// One distorted video of a job, and what the job has found out about it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/steps.h"
#include "lockstep/plan.h"
#include "lockstep/prediction.h"
#include "video/match/defects.h"
#include "video/match/match.h"

namespace lockstep::job {

struct Rendition {
  // Known once the job is made. A revision of the match may change those from `format` on.
  std::string name;                                 // of the file, without folder and extension
  video::SourceInfo video;                          // as stored: path, coded size, tags, rate
  Format format;                                    // as it is handed to the scorer
  Format measured;                                  // differs if a model converts the pictures
  video::Colour colour;                             // as scored
  std::optional<Plan> plan;                         // for this rendition alone; set while it is scored
  std::vector<Plan::Steps::PlannedColumn> columns;  // of the plan, for reports that outlive it and its device
  std::vector<Placement> placements;
  Features features;
  std::vector<Model> models;
  std::vector<std::string> model_labels;     // each model's version or path
  std::vector<std::string> feature_columns;  // the log names of those that were asked for beside the models

  // These grow as the job runs. The diagnostics include those about the reference and the job as a whole.
  std::vector<Diagnostic> diagnostics;
  ScoreTable table;
  uint32_t frames = 0;  // the finished ones, from 0, counting those that subsampling leaves out

  // Of each frame, in seconds from the video's start; empty if it has no times. A chunk has only its own.
  std::vector<double> times;
  std::vector<video::Marks> marks;       // by frame, as the times are
  std::vector<float> reference_changes;  // likewise, for finding cuts; empty with --as_is
  std::vector<std::byte> sums;           // of a chunk, frame after frame

  // Known after the run.
  video::Match match;                    // its map has the scored frames, unless it is that of a chunk
  std::vector<video::Finding> findings;  // those of the match and of the marks; a chunk has none yet
  std::optional<double> bitrate;         // of the frames read, in bits per second; compressed videos only
  std::vector<std::string> model_names;  // of those that have a summary
  std::vector<ModelSummary> summaries;   // by model; empty without prediction, or without frames

  // Its finished frames, of which there must be some.
  FrameRange range(unsigned subsample) const { return {0, frames - 1, subsample}; }

  // Keeps a note or a warning, and returns whether it is new. Throws an error that the library has passed on.
  bool add(const Diagnostic& diagnostic);

  // The messages of its notes, or of its warnings.
  std::vector<std::string> messages(Severity severity) const;

  // Whether a Y4M or raw video of the pair has fewer frames than the other, or than its header promises.
  bool ends_early() const;

  // Throws an Error that names the features at fault unless the model's score of that frame is a number.
  void require_score(size_t model, Predictor& predictor, uint32_t frame) const;

  // Fills `model_names` and `summaries`, once all frames are finished.
  void summarise(unsigned subsample);
};

// The library hands mistakes to its sink and goes on, as libvmaf does. A job must not.
void throw_if_error(const Diagnostic& diagnostic);

// What `{name}` stands for: the file's name without its folder and extension, and any variant's id.
std::string rendition_name(const std::string& path);

}  // namespace lockstep::job
