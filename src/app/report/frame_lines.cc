#include "app/report/frame_lines.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "app/report/results.h"
#include "logs/names.h"

namespace lockstep::report {

std::string frame_line(const job::Rendition& rendition, std::string_view name, uint32_t frame,
                       const Precision& precision) {
  const std::optional<double> seconds = time_of(rendition, frame);
  std::string line =
      fmt::format(R"({{"rendition": {}, "frameNum": {}, "time": {}, "metrics": {{)", json_string(name), frame,
                  seconds ? fmt::format("{:.6f}", *seconds) : "null");
  std::string_view separator;
  for (const Column& column : rendition.table.columns()) {
    const std::optional<double> score = column.get(frame);
    if (!score) continue;
    line.append(std::exchange(separator, ", ")).append(json_string(column.log_name())).append(": ");
    line += std::isfinite(*score) ? precision.format(*score) : "null";
    // The further columns of a model collection are filled only once the run is over, so they are left out.
    if (!rendition.models.empty() && column.name() == rendition.models.back().name()) break;
  }
  return line + "}}\n";
}

}  // namespace lockstep::report
