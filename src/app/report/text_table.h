// Formats numbers and tables for the terminal.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lockstep::report {

std::string score_text(double score);
std::string bitrate_text(std::optional<double> bits);

// Returns a duration such as "1:05" or "2:01:05".
std::string clock_text(double seconds);

using Row = std::vector<std::string>;

// The first column is flush left, and the others flush right.
std::string aligned(const std::vector<Row>& rows);

}  // namespace lockstep::report
