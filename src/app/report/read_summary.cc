#include "app/report/read_summary.h"

#include <nlohmann/json.hpp>

#include "app/report/summary.h"
#include "core/fail.h"
#include "core/read_file.h"
#include "core/syntax_check.h"
#include "core/within.h"

namespace lockstep::report {
namespace {

constexpr Message kLaterSchema{
    Severity::kError, "not_a_summary",
    R"("{path}" is from a later version of this program; upgrade it, or write the summary again)"};

}  // namespace

nlohmann::ordered_json read_summary(const std::string& path, size_t most_mebibytes) {
  const size_t most_bytes = most_mebibytes << 20;
  const std::string text =
      within(fmt::format("\"{}\"", path), [&] { return read_file_up_to(path, most_bytes); });
  if (text.size() > most_bytes)
    fail(kNotASummary, path, fmt::format("it has more than the limit of {} MiB", most_mebibytes));
  try {
    SyntaxCheck check("JSON in UTF-8");
    nlohmann::ordered_json::sax_parse(text, &check);
  } catch (const Error& error) {
    fail(kNotASummary, path, error.what());
  }
  auto summary = nlohmann::ordered_json::parse(text);
  if (summary.contains("pooled_metrics")) fail(kNotASummary, path, "it is a log");
  if (!summary.contains("schema")) fail(kNotASummary, path, "it has no \"schema\"");
  if (whole_member<uint64_t>(path, summary, "schema") > kSummarySchema) fail(kLaterSchema, path);
  return summary;
}

}  // namespace lockstep::report
