#include "core/parse_exactly.h"

#include <fast_float/fast_float.h>

#include <cmath>

namespace lockstep {
namespace {

template <class T>
std::optional<T> parse_real(std::string_view text) {
  T value{};
  const char* last = text.data() + text.size();
  const auto [end, error] = fast_float::from_chars(text.data(), last, value);
  // Before version 4, fast_float gives infinity for digits that are out of range.
  const bool overflowed = std::isinf(value) && text.find_first_of("0123456789") != std::string_view::npos;
  return error == std::errc() && end == last && !overflowed ? std::optional(value) : std::nullopt;
}

}  // namespace

template <>
std::optional<float> parse_exactly(std::string_view text) {
  return parse_real<float>(text);
}

template <>
std::optional<double> parse_exactly(std::string_view text) {
  return parse_real<double>(text);
}

}  // namespace lockstep
