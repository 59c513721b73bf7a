#include "app/report/statistics.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/fail.h"
#include "core/parse_exactly.h"
#include "logs/percentile.h"

namespace lockstep::report {
namespace {

Pooling pooling_named(std::string_view name) {
  if (name == "mean") return &Statistics::mean;
  return name == "harmonic_mean" ? &Statistics::harmonic_mean : nullptr;
}

double percent_named(std::string_view name) {
  if (name == "min") return 0;
  if (name == "median") return 50;
  if (name == "max") return 100;
  const double percent = name.starts_with('p') ? parse_exactly<double>(name.substr(1)).value_or(-1) : -1;
  if (std::isnan(percent) || percent < 0 || percent > 100) {
    fail(
        "\"{}\" is not a statistic; use mean, harmonic_mean, min, max, median, or a percentile from p0 to "
        "p100",
        name);
  }
  return percent;
}

}  // namespace

std::vector<double> scores_of(const Column& column, const FrameRange& range) {
  std::vector<double> scores;
  range.for_each([&](uint32_t frame) { scores.push_back(column.get(frame).value_or(NAN)); });
  return scores;
}

void check_statistic(std::string_view name) {
  if (pooling_named(name) == nullptr) percent_named(name);
}

std::optional<double> percent_of(std::string_view name) {
  return name.empty() || pooling_named(name) != nullptr ? std::nullopt : std::optional(percent_named(name));
}

double statistic_of(std::span<const double> scores, std::string_view name) {
  const auto count = static_cast<uint32_t>(scores.size());
  Column column("", "");
  for (uint32_t frame = 0; frame < count; ++frame) column.set(frame, scores[frame]);
  return Distribution(column, {0, count - 1}).statistic(name);
}

Distribution::Distribution(const Column& column, const FrameRange& range)
    : pooled_(pool(column, range)), sorted_(scores_of(column, range)) {
  if (std::ranges::any_of(sorted_, [](double score) { return std::isnan(score); })) sorted_.clear();
  std::ranges::sort(sorted_);
  // The harmonic mean sums 1 / (score + 1), so scores below -1 could lift it above the mean and let it pass a
  // limit.
  if (pooled_.min < -1) pooled_.harmonic_mean = NAN;
}

double Distribution::statistic(std::string_view name) const {
  if (const Pooling pooling = pooling_named(name)) return pooled_.*pooling;
  const double percent = percent_named(name);
  return sorted_.empty() ? NAN : percentile(sorted_, percent);
}

std::vector<size_t> deepest_dips(std::span<const double> values, size_t reach, size_t count) {
  const auto is_dip = [&](size_t at) {
    for (size_t distance = 1; distance <= reach; ++distance) {
      if (distance <= at && values[at - distance] <= values[at]) return false;
      if (at + distance < values.size() && values[at + distance] < values[at]) return false;
    }
    return true;
  };
  std::vector<size_t> dips;
  for (size_t at = 0; at < values.size(); ++at) {
    if (std::isfinite(values[at]) && is_dip(at)) dips.push_back(at);
  }
  std::ranges::stable_sort(dips, {}, [&](size_t at) { return values[at]; });
  dips.resize(std::min(dips.size(), count));
  return dips;
}

}  // namespace lockstep::report
