// Small pictures with known samples, and their scores.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "lockstep/scorer.h"

namespace lockstep::test {

// Every plane gets sample_at(x, y, plane).
Picture make_picture(const Format& format, const std::function<int(int x, int y, int plane)>& sample_at);
Picture flat_picture(const Format& format, int value);

ScoreTable score_pictures(std::string_view metric, const OptionMap& options,
                          const std::vector<Picture>& reference, const std::vector<Picture>& distorted);

// Returns a column's values in frame order. Throws if there is no such column.
std::vector<double> values_of(const ScoreTable& table, std::string_view name);

std::vector<std::string> log_names(const ScoreTable& table);

}  // namespace lockstep::test
