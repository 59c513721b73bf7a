#include "app/report/read_summary.h"

#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "core/read_file.h"
#include "core/syntax_check.h"

namespace lockstep::report {
namespace {

constexpr Message kNotASummary{Severity::kError, "not_a_summary",
                               "{problem}; give a file that --summary has written"};

}  // namespace

nlohmann::ordered_json read_summary(const std::string& path, size_t most_mebibytes) {
  const size_t most_bytes = most_mebibytes << 20;
  const std::string text = read_file_up_to(path, most_bytes);
  if (text.size() > most_bytes)
    fail(kNotASummary, fmt::format("it has more than the limit of {} MiB", most_mebibytes));
  try {
    SyntaxCheck check("JSON in UTF-8");
    nlohmann::ordered_json::sax_parse(text, &check);
  } catch (const Error& error) {
    fail(kNotASummary, error.what());
  }
  return nlohmann::ordered_json::parse(text);
}

}  // namespace lockstep::report
