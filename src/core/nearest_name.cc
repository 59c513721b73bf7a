#include "core/nearest_name.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace lockstep {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t best = std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == b[i - 1] ? 0 : 1)});
      diagonal = std::exchange(row[i], best);
    }
  }
  return row.back();
}

std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> known) {
  // People drop a name's prefix ("p_norm"), so a name that ends in what they typed comes first.
  const auto distance = [&](std::string_view name) {
    return std::pair(typed.size() < 3 || !name.ends_with(typed), edit_distance(typed, name));
  };
  return known.empty() ? std::string_view() : std::ranges::min(known, {}, distance);
}

}  // namespace lockstep
