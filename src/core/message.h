// The wording of a diagnostic, and how it is filled in.
#pragma once

#include <algorithm>
#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "lockstep/error.h"

namespace lockstep {

// Each {name} in the text is a field, and may have a format of fmt, as in {rate:g}. Values are given in the
// order in which the fields first appear.
struct Message {
  Severity severity;
  std::string_view code;
  std::string_view text;
  std::errc error_class = std::errc::invalid_argument;

  constexpr std::vector<std::string_view> field_names() const {
    std::vector<std::string_view> names;
    for (size_t open = 0; (open = text.find('{', open)) != std::string_view::npos; open += 2) {
      const std::string_view name = text.substr(open + 1, text.find_first_of("{:}", open + 1) - open - 1);
      if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
    }
    return names;
  }
};

// Wraps a Message, and fails to compile unless the message has exactly kFields fields.
template <size_t kFields>
struct MessageWith {
  consteval MessageWith(const Message& checked) : message(checked) {
    if (checked.field_names().size() != kFields) throw std::logic_error("each field needs one value");
  }
  Message message;
};

template <class T>
Diagnostic::Value field_value(const T& value) {
  if constexpr (std::integral<T>) {
    return static_cast<int64_t>(value);
  } else if constexpr (std::floating_point<T>) {
    return static_cast<double>(value);
  } else {
    return std::string(value);
  }
}

Diagnostic fill_in(const Message& message, std::initializer_list<Diagnostic::Value> values);

template <class... Values>
Diagnostic diagnose(std::type_identity_t<MessageWith<sizeof...(Values)>> what, const Values&... values) {
  return fill_in(what.message, {field_value(values)...});
}

inline bool is(const Diagnostic& diagnostic, const Message& message) {
  return diagnostic.code == message.code;
}

// Returns a sink that passes a diagnostic on unless an earlier one had the same `key`. It is not thread-safe.
WarningSink without_repeats(WarningSink sink, std::string Diagnostic::*key = &Diagnostic::message);

// Writes each NUL as \x00. An exception's text ends at a NUL, so one quoted from a file would cut the message
// short.
std::string spell_nuls(std::string text);

}  // namespace lockstep
