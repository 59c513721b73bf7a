// The errors, warnings and notes that Lockstep reports.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <variant>

namespace lockstep {

enum class Severity {
  // Lockstep did something that the user should know of, such as a conversion.
  kNote,
  // Something is doubtful, but the work goes on.
  kWarning,
  // The result would not be the one that was asked for.
  kError,
};

// Programs act on the code and the fields. The message is for people, and its wording may change.
struct Diagnostic {
  using Value = std::variant<int64_t, double, std::string>;

  Severity severity = Severity::kError;
  // A code is a stable name such as "unknown_option". It is empty for a failure that has no code of its own.
  std::string code;
  std::map<std::string, Value, std::less<>> fields;
  // The message is one line, without a newline.
  std::string message;

  // This conversion lets a sink that only prints take a string_view.
  operator std::string_view() const { return message; }

  bool operator==(const Diagnostic&) const = default;
};

// Returns "note", "warning" or "error".
std::string_view name_of(Severity severity);

}  // namespace lockstep
