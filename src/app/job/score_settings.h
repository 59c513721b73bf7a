// Writes down the options behind each score, by which two runs can tell whether their scores compare.
#pragma once

#include <map>
#include <string>

#include "app/job/rendition.h"

namespace lockstep::job {

// The result is keyed by log name, and lacks the scores that have only defaults. The rendition must have its
// features, models and columns.
std::map<std::string, std::string> describe_score_settings(const Rendition& rendition);

}  // namespace lockstep::job
