// The files that a run reads, and those that it writes for each rendition.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "job/settings.h"

namespace lockstep::frontend {

// Whether it has {name}.
bool names_rendition(std::string_view pattern);

// One path per video, with its name in place of each {name}. A UsageError names `flag` if two would be equal.
std::vector<std::string> rendition_paths(std::string_view flag, const std::string& pattern,
                                         std::span<const std::string> videos);

// No output may overwrite these.
std::vector<std::string> files_read(const job::Settings& settings);

}  // namespace lockstep::frontend
