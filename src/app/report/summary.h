// A run in brief, for people and for programs.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "app/report/results.h"

namespace lockstep::report {

// Control characters are spelt out, so that a name cannot steer the terminal.
std::string printable(std::string_view name);

// The same for a text that quotes names. Its line feeds, quotes and backslashes stay.
std::string without_controls(std::string_view text);

// A table of the renditions for each model, and their worst moments. Empty if nothing was computed.
std::string summary_text(const Results& results);

// One line for each threshold that a rendition misses.
std::vector<std::string> missed_thresholds(const Results& results);

// Rises when a member of a summary changes its meaning or goes.
inline constexpr int kSummarySchema = 1;

// As a summary has it.
nlohmann::ordered_json describe_video(const video::SourceInfo& video);

// The summary, as docs/reports.md describes it.
nlohmann::ordered_json describe_run(const Results& results);
std::string summary_json(const Results& results);

}  // namespace lockstep::report
