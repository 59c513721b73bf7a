#include "app/report/threshold.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "app/report/statistics.h"
#include "core/fail.h"
#include "core/parse_exactly.h"
#include "core/trimmed.h"

namespace lockstep::report {

Threshold Threshold::parse(std::string_view text, Side fails) {
  Threshold threshold{.fails = fails};
  if (const size_t colon = text.rfind(':'); colon != std::string_view::npos) {
    threshold.score = trimmed(text.substr(0, colon));
    text.remove_prefix(colon + 1);
  }
  if (const size_t equals = text.find('='); equals != std::string_view::npos) {
    threshold.statistic = trimmed(text.substr(0, equals));
    for (char& letter : threshold.statistic)
      letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    try {
      if (threshold.statistic == "clip") {
        threshold.statistic.clear();
      } else {
        check_statistic(threshold.statistic);
      }
    } catch (const Error& error) {
      fail("{}. A score's name goes before a colon, as in psnr_y:40", error.what());
    }
    text.remove_prefix(equals + 1);
  }
  text = trimmed(text);
  threshold.limit = parse_exactly<double>(text).value_or(NAN);
  if (!std::isfinite(threshold.limit)) {
    fail("the limit must be a number such as 93 or 92.5, not \"{}\"; repeat the flag for several limits",
         text);
  }
  return threshold;
}

}  // namespace lockstep::report
