// Reading a number, whatever the locale.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace lockstep {

// Returns nothing unless the whole text is one number that T can hold.
template <class T>
std::optional<T> parse_exactly(std::string_view text) {
  T value{};
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

// Floats are parsed separately, because macOS has no std::from_chars for them before version 26.
template <>
std::optional<float> parse_exactly(std::string_view text);
template <>
std::optional<double> parse_exactly(std::string_view text);

}  // namespace lockstep
