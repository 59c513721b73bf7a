// The Error for a call that the operating system has refused.
#pragma once

#include <cerrno>
#include <string_view>
#include <system_error>

#include "core/fail.h"

namespace lockstep {

inline constexpr Message kSystemError{Severity::kError, "system_error",
                                      R"(cannot {action} "{path}": {reason})"};

// Throws as in: cannot open "a.y4m": No such file or directory.
[[noreturn]] inline void fail_with_code(const std::error_code& code, std::string_view action,
                                        std::string_view path) {
  const std::error_condition portable = code.default_error_condition();
  const bool is_errno = portable.category() == std::generic_category();
  throw Error(is_errno ? static_cast<std::errc>(portable.value()) : std::errc::io_error,
              diagnose(kSystemError, action, path, portable.message()));
}

// Throws for the system call that has just failed and set errno.
[[noreturn]] inline void fail_with_errno(std::string_view action, std::string_view path) {
  fail_with_code({errno, std::generic_category()}, action, path);
}

}  // namespace lockstep
