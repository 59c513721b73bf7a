#include "app/report/text_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lockstep::report {
namespace {

// Returns the width in terminal cells, as fmt counts them for padding.
size_t width_of(std::string_view text) {
  return 2 * text.size() - fmt::formatted_size("{:{}}", text, text.size());
}

}  // namespace

std::string score_text(double score) {
  // Scores on a scale of about 0 to 1, such as SSIM, need more decimals.
  constexpr double kSmallScore = 2;
  return std::isnan(score) ? "-" : fmt::format("{:.{}f}", score, std::abs(score) < kSmallScore ? 4 : 2);
}

std::string bitrate_text(std::optional<double> bits) {
  if (!bits) return "-";
  return *bits < 1e6 ? fmt::format("{:.0f} kb/s", *bits / 1e3) : fmt::format("{:.2f} Mb/s", *bits / 1e6);
}

std::string clock_text(double seconds) {
  const int64_t whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string aligned(const std::vector<Row>& rows) {
  std::vector<size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const Row& row : rows) {
    text += fmt::format("{:{}}", row[0], widths[0]);
    for (size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text;
}

}  // namespace lockstep::report
