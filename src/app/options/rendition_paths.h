// Names the files that a run writes for each rendition.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::options {

// Returns true if the pattern contains {name}.
bool names_rendition(std::string_view pattern);

// Returns one path per video, with its name in place of each {name}. Videos of one name get the folders that
// tell them apart in front, as in "v0_index". A UsageError names `flag` if two would be equal.
std::vector<std::string> rendition_paths(std::string_view flag, const std::string& pattern,
                                         std::span<const std::string> videos);

}  // namespace lockstep::options
