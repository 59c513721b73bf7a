// One distorted video of a job, and what the job has found out about it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "input/source_info.h"
#include "lockstep/plan.h"
#include "lockstep/prediction.h"

namespace lockstep::job {

struct Rendition {
  // Known once the job is made.
  std::string name;          // of the file, without folder and extension
  input::SourceInfo video;   // as stored: path, coded size, tags, rate
  Format format;             // as scored
  input::Colour colour;      // as scored
  std::optional<Plan> plan;  // always set
  std::vector<Placement> placements;
  Features features;
  std::vector<Model> models;
  std::vector<std::string> model_labels;  // each model's version or path

  // These grow as the job runs. The messages include those about the reference and the job as a whole.
  std::vector<std::string> conversions;
  std::vector<std::string> warnings;
  ScoreTable table;
  uint32_t frames = 0;  // the finished ones, from 0, counting those that subsampling leaves out

  // Of each frame, in seconds from the video's start; empty if it has no times. A chunk has only its own.
  std::vector<double> times;

  // Known after the run.
  std::optional<double> bitrate;        // of the frames read, in bits per second; compressed videos only
  std::vector<ModelSummary> summaries;  // by model; empty without prediction, or without frames
  std::string ended_early;              // libvmaf's line, if Y4M or raw videos differ in length

  // Its finished frames, of which there must be some.
  FrameRange range(unsigned subsample) const { return {0, frames - 1, subsample}; }

  // Fills `summaries`, once all frames are finished.
  void summarise(unsigned subsample) { summaries = predict(models, table, range(subsample), format); }
};

}  // namespace lockstep::job
