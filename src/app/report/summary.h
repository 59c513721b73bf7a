// Summarises a run, as text for people and as JSON for programs.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "app/report/results.h"

namespace lockstep::report {

// Control characters are spelt out, so that a name cannot steer the terminal.
std::string printable(std::string_view name);

// Spells out the control characters of a text that quotes names, but keeps its line feeds, quotes and
// backslashes.
std::string without_controls(std::string_view text);

// Returns a table of the renditions for each model, and their worst moments. It is empty if nothing was
// computed.
std::string summary_text(const Results& results);

// Returns one line for each threshold that a rendition misses.
std::vector<std::string> missed_thresholds(const Results& results);

// Raise this when a member of the summary changes its meaning or is removed.
inline constexpr int kSummarySchema = 1;

// Returns a video's path, codec, format and frame rate, as the summary lists them.
nlohmann::ordered_json describe_video(const video::SourceInfo& video);

// Returns the summary, as docs/reports.md describes it.
nlohmann::ordered_json describe_run(const Results& results);
std::string summary_json(const Results& results);

}  // namespace lockstep::report
