#include "lockstep/score_table.h"

#include <algorithm>

namespace lockstep {

std::optional<double> Column::get(uint32_t frame) const {
  const auto page = pages_.find(frame / kPageSize);
  if (page == pages_.end() || !page->second.present[frame % kPageSize]) return std::nullopt;
  return page->second.values[frame % kPageSize];
}

void Column::set(uint32_t frame, double value) {
  Page& page = pages_[frame / kPageSize];
  page.values[frame % kPageSize] = value;
  page.present.set(frame % kPageSize);
}

std::optional<uint32_t> Column::next(uint64_t frame) const {
  for (auto page = pages_.lower_bound(frame / kPageSize); page != pages_.end(); ++page) {
    const uint64_t first = uint64_t{page->first} * kPageSize;
    for (uint64_t at = std::max(frame, first); at < first + kPageSize; ++at) {
      if (page->second.present[at - first]) return static_cast<uint32_t>(at);
    }
  }
  return std::nullopt;
}

Column& ScoreTable::column(std::string_view name, std::string_view log_name) {
  const auto found = std::ranges::find(columns_, name, &Column::name);
  return found != columns_.end() ? *found : columns_.emplace_back(std::string(name), std::string(log_name));
}

const Column* ScoreTable::find(std::string_view name) const {
  auto found = std::ranges::find(columns_, name, &Column::name);
  if (found == columns_.end()) found = std::ranges::find(columns_, name, &Column::log_name);
  return found != columns_.end() ? &*found : nullptr;
}

void ScoreTable::set_aggregate(std::string_view name, double value) {
  const auto found = std::ranges::find(aggregates_, name, &std::pair<std::string, double>::first);
  if (found != aggregates_.end()) {
    found->second = value;
  } else {
    aggregates_.emplace_back(name, value);
  }
}

}  // namespace lockstep
