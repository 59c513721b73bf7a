// What the columns of a rendition's scores are: where each comes from, which way is better, and what to call
// it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "app/job/rendition.h"
#include "engine/request.h"

namespace lockstep::report {

// Each `score` is a column's name or its log name.

Better direction_of(const job::Rendition& rendition, const std::string& score);

// The aggregate that stands for the column in place of its mean; empty if there is none.
std::string aggregate_of(const job::Rendition& rendition, const std::string& score);

// How many frames after a fault the score responds to it.
uint32_t delay_of(const job::Rendition& rendition, const std::string& score);

// The frame whose fault the score of that frame shows.
inline uint32_t shown_frame(const job::Rendition& rendition, const std::string& score, uint32_t frame) {
  return frame - std::min(frame, delay_of(rendition, score));
}

// The metric and the output behind a log name; nulls for a model's score.
OutputSource source_of(const job::Rendition& rendition, const std::string& score);

// A model's version, which for a file is its name without the folder.
std::string model_version(const std::string& label);

// A name for people, such as "VIF scale 0" for the log name integer_vif_scale0.
std::string label_of(const job::Rendition& rendition, const std::string& score);

// The scores of these models, and then the log names of those that were asked for beside them.
std::vector<std::string> requested_scores(const job::Rendition& rendition,
                                          std::span<const std::string> models);

// Those of them whose worst frames are worth a picture: each model's, and the first of each metric that
// judges.
std::vector<std::string> leading_scores(const job::Rendition& rendition, std::span<const std::string> models);

}  // namespace lockstep::report
