// What Lockstep has to say: an error, a warning or a note.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <variant>

namespace lockstep {

enum class Severity {
  kNote,     // something was done that the user should know of, such as a conversion
  kWarning,  // something is doubtful, and the work goes on
  kError,    // the result would not be the one that was asked for
};

// Programs act on the code and the fields. The message is for people, and its wording may change.
struct Diagnostic {
  using Value = std::variant<int64_t, double, std::string>;

  Severity severity = Severity::kError;
  std::string code;  // such as "unknown_option"; empty for a failure that has no code of its own
  std::map<std::string, Value, std::less<>> fields;
  std::string message;  // one line, without a newline

  // A sink that only prints may take the message alone.
  operator std::string_view() const { return message; }

  bool operator==(const Diagnostic&) const = default;
};

// "note", "warning" or "error".
std::string_view name_of(Severity severity);

}  // namespace lockstep
