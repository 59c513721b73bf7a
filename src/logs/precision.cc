#include <array>
#include <cmath>

#include "core/fail.h"
#include "core/parse_exactly.h"
#include "lockstep/report.h"

namespace lockstep {
namespace {

constexpr int kMaxSignificant = 17;
constexpr int kMaxDigits = 99;

// Returns nothing unless the text is a number from 0 to `most`.
std::optional<int> parse_digits(std::string_view text, int most) {
  const int digits = parse_exactly<int>(text).value_or(-1);
  return digits >= 0 && digits <= most ? std::optional(digits) : std::nullopt;
}

// This repeats libvmaf's test with its rounding, so the fraction is multiplied by ten one place at a time.
bool six_places_hide_fraction(double score) {
  const double magnitude = std::abs(score);
  if (!(magnitude < 0x1p31)) return false;
  double fraction = magnitude - std::floor(magnitude);
  for (int place = 0; place < 6; ++place) fraction *= 10;
  return fraction > 0 && fraction < 1;
}

}  // namespace

Precision Precision::parse(std::string_view text) {
  if (text == "legacy") return from_printf("%.6f");
  const int digits =
      text == "max" || text == "full" ? kMaxSignificant : parse_digits(text, kMaxSignificant).value_or(0);
  if (digits == 0)
    fail("the precision must be 1 to {}, max, full or legacy, not \"{}\"", kMaxSignificant, text);
  return from_printf(fmt::format("%.{}g", digits));
}

Precision Precision::from_printf(std::string_view conversion) {
  Precision precision;
  std::optional<int> digits;
  if (conversion.size() >= 2 && conversion.starts_with('%')) {
    if (conversion.ends_with('f')) precision.notation_ = std::chars_format::fixed;
    if (conversion.ends_with('e')) precision.notation_ = std::chars_format::scientific;
    if (conversion.ends_with('g')) precision.notation_ = std::chars_format::general;
    std::string_view middle = conversion.substr(1, conversion.size() - 2);
    if (middle.ends_with('l')) middle.remove_suffix(1);
    if (middle.empty()) digits = precision.digits_;
    if (middle.starts_with('.')) digits = parse_digits(middle.substr(1), kMaxDigits);
  }
  if (!precision.notation_ || !digits) {
    fail("a score format must be %f, %e or %g, with an optional precision up to {} as in %.17g, not \"{}\"",
         kMaxDigits, conversion);
  }
  precision.digits_ = *digits;
  return precision;
}

void Precision::append(std::string& text, double score) const {
  // The largest double has 309 digits before the point.
  std::array<char, 320 + kMaxDigits> buffer;
  const int digits = !notation_ && six_places_hide_fraction(score) ? 16 : digits_;
  const auto written = std::to_chars(buffer.data(), buffer.data() + buffer.size(), score,
                                     notation_.value_or(std::chars_format::fixed), digits);
  text.append(buffer.data(), written.ptr);
}

std::string Precision::format(double score) const {
  std::string text;
  append(text, score);
  return text;
}

}  // namespace lockstep
