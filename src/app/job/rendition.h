// Holds one distorted video of a job, and what the job has found out about it.
#pragma once

#include <cstdint>
#include <map>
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
  // The members up to `score_settings` are known once the job is constructed. A revision of the match may
  // change those from `format` on.

  // The name is the file's, without its folder and extension.
  std::string name;
  // This describes the video as it is stored, before any conversion.
  video::SourceInfo video;
  // The scorer is given pictures of `format`. The metrics see `measured`, which differs if a model converts
  // them.
  Format format;
  Format measured;
  // These are the colours of the pictures that are scored.
  video::Colour colour;
  // The plan is for this rendition alone, and is set while it is scored.
  std::optional<Plan> plan;
  // The plan's columns are copied here for reports, which outlive the plan and its device.
  std::vector<Plan::Steps::PlannedColumn> columns;
  std::vector<Placement> placements;
  Features features;
  std::vector<Model> models;
  // Each model is labelled with its version or its path.
  std::vector<std::string> model_labels;
  // These are the log names of the features that were asked for beside the models.
  std::vector<std::string> feature_columns;
  // For each score whose value depends on more than its name shows, this has those options as text.
  std::map<std::string, std::string> score_settings;

  // The members up to `sums` grow as the job runs. The diagnostics include those about the reference and
  // about the whole job.
  std::vector<Diagnostic> diagnostics;
  ScoreTable table;
  // This counts the finished frames from frame 0, including those that subsampling leaves out.
  uint32_t frames = 0;

  // The next three vectors have an entry for each frame, or in a chunk for each of its own frames. The times
  // are in seconds from the video's start, and are empty if it has no timestamps.
  std::vector<double> times;
  std::vector<video::Marks> marks;
  // The reference's changes are used to find scene cuts, and are empty with --as_is.
  std::vector<float> reference_changes;
  // Only a chunk keeps its sums, which are stored frame after frame.
  std::vector<std::byte> sums;

  // The remaining members are known after the run. Except in a chunk, the match's map has exactly the scored
  // frames.
  video::Match match;
  // The findings come from the match and from the marks. A chunk has none until it is merged.
  std::vector<video::Finding> findings;
  // A compressed video has a bitrate, in bits per second over the part that was scored.
  std::optional<double> bitrate;
  // Each model has a name and a summary here, unless there is no prediction or no frame.
  std::vector<std::string> model_names;
  std::vector<ModelSummary> summaries;

  // Returns the range of finished frames. There must be at least one.
  FrameRange range(unsigned subsample) const { return {0, frames - 1, subsample}; }

  // Stores a note or a warning, and returns true if it is new. A diagnostic that is an error is thrown.
  bool add(const Diagnostic& diagnostic);

  // Returns the texts of the diagnostics that have that severity.
  std::vector<std::string> messages(Severity severity) const;

  // True if a Y4M or raw video of the pair has fewer frames than the other, or than its header promises.
  bool ends_early() const;

  // Throws an Error that names the features at fault if the model's score for the frame is not finite.
  void require_score(size_t model, Predictor& predictor, uint32_t frame) const;

  // Fills `model_names` and `summaries`, once all frames are finished.
  void summarise(unsigned subsample);
};

// The library reports some mistakes to its sink and goes on, as libvmaf does. A job uses this sink to stop
// instead.
void throw_if_error(const Diagnostic& diagnostic);

// Returns what `{name}` stands for in output paths: the file's name without its folder and extension, or a
// playlist's name with the variant's id.
std::string rendition_name(const std::string& path);

}  // namespace lockstep::job
