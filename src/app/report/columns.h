// Describes the columns of a rendition's scores: where each comes from, which direction is better, and what
// to call it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "app/job/rendition.h"
#include "engine/request.h"

namespace lockstep::report {

// In these functions, `score` is a column's name or its log name.

Better direction_of(const job::Rendition& rendition, const std::string& score);

// Returns the name of the aggregate that replaces the column's mean, or an empty string if there is none.
std::string aggregate_of(const job::Rendition& rendition, const std::string& score);

// Returns how many frames after a fault the score responds to it.
uint32_t delay_of(const job::Rendition& rendition, const std::string& score);

// Returns the frame whose fault the score of `frame` reflects, which is an earlier one if the metric responds
// late.
inline uint32_t shown_frame(const job::Rendition& rendition, const std::string& score, uint32_t frame) {
  return frame - std::min(frame, delay_of(rendition, score));
}

// Returns the metric and the output that write a column. Both are null for a model's score.
OutputSource source_of(const job::Rendition& rendition, const std::string& score);

// Returns a model's version. For a model file, that is its name without the folder and ".json".
std::string model_version(const std::string& label);

// Returns a name for people, such as "VIF scale 0" for the log name integer_vif_scale0.
std::string label_of(const job::Rendition& rendition, const std::string& score);

// Returns `models`, followed by the log names of the other scores that the user asked for.
std::vector<std::string> requested_scores(const job::Rendition& rendition,
                                          std::span<const std::string> models);

// Returns the requested scores whose worst frames deserve a picture: each model's, and each metric's first
// that has a better direction.
std::vector<std::string> leading_scores(const job::Rendition& rendition, std::span<const std::string> models);

}  // namespace lockstep::report
