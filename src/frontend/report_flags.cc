#include "frontend/report_flags.h"

namespace lockstep::frontend {

std::vector<Flag> report_flags() {
  constexpr Flag::Origin kLater = Flag::Origin::kLater;
  return {
      {"summary", 0, "FILE", "write statistics, worst moments, conversions and warnings as JSON",
       [](Arguments& to, const char* value) { to.reports.summary = value; }, kLater},
      {"html", 0, "FILE", "write a report: one page with charts and the worst frames",
       [](Arguments& to, const char* value) { to.reports.html = value; }, kLater},
      {"jsonl", 0, "[FILE]", "stream a line of JSON per frame: to FILE, else to -o, else to standard output",
       [](Arguments& to, const char* value) {
         to.reports.lines = true;
         to.reports.lines_path = value != nullptr ? std::optional<std::string>(value) : std::nullopt;
       },
       kLater},
      {"fail_below", 0, "LIMIT", "exit with 3 if a score is below it: 93, p5=85 or psnr_y:min=30; may repeat",
       [](Arguments& to, const char* value) {
         to.reports.thresholds.push_back(results::Threshold::parse(value));
       },
       kLater},
  };
}

}  // namespace lockstep::frontend
