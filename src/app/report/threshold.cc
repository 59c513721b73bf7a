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

// A name may have any character, and so may a score's. The @ that follows a number is the one between them.
Limit Limit::parse(std::string_view text, Threshold::Side fails) {
  for (size_t at = text.find('@'); at != std::string_view::npos; at = text.find('@', at + 1)) {
    const std::string_view before = text.substr(0, at);
    if (!parse_exactly<double>(trimmed(before.substr(before.find_last_of(":=") + 1)))) continue;
    const std::string_view name = trimmed(text.substr(at + 1));
    if (name.empty()) fail("a rendition's name must follow the @, as in 70@360p");
    return {Threshold::parse(before, fails), std::string(name)};
  }
  if (const size_t at = text.rfind('@');
      at != std::string_view::npos && text.find(':', at) == std::string_view::npos)
    fail("the limit goes before the @, and the rendition's name after it, as in 70@360p, not \"{}\"", text);
  return {Threshold::parse(text, fails)};
}

}  // namespace lockstep::report
