#include "backends/sycl/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <vector>

namespace lockstep::sycl {

void Profile::add(const std::string& kernel, uint64_t nanoseconds) {
  const std::scoped_lock lock(mutex_);
  Total& total = totals_[kernel];
  ++total.launches;
  total.nanoseconds += nanoseconds;
}

std::string Profile::text() const {
  std::unique_lock lock(mutex_);
  std::vector<std::pair<std::string, Total>> rows(totals_.begin(), totals_.end());
  lock.unlock();
  if (rows.empty()) return "no kernel has finished while profiling was on\n";

  std::ranges::sort(rows, std::greater(), [](const auto& row) { return row.second.nanoseconds; });
  std::string text =
      fmt::format("{:<32} {:>10} {:>12} {:>12}\n", "kernel", "launches", "total ms", "mean ms");
  for (const auto& [kernel, total] : rows) {
    const double milliseconds = static_cast<double>(total.nanoseconds) / 1e6;
    text += fmt::format("{:<32} {:>10} {:>12.4f} {:>12.4f}\n", kernel, total.launches, milliseconds,
                        milliseconds / static_cast<double>(total.launches));
  }
  return text;
}

}  // namespace lockstep::sycl
