// Reading a number, whatever the locale.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace lockstep {

// Empty unless all of the text is one number that T can hold.
template <class T>
std::optional<T> parse_exactly(std::string_view text) {
  T value{};
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

}  // namespace lockstep
