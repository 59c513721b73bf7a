// Settings that make no sense, whatever the files hold.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "core/message.h"

namespace lockstep {

// This is not derived from Error, so that code which handles the failure of a file or a device does not catch
// it.
class UsageError : public std::runtime_error {
 public:
  explicit UsageError(const Error& cause) : std::runtime_error(cause), cause_(cause) {}

  const Diagnostic& diagnostic() const noexcept { return cause_.diagnostic(); }

 private:
  Error cause_;
};

template <class... Values>
[[noreturn]] void fail_usage(std::type_identity_t<MessageWith<sizeof...(Values)>> what,
                             const Values&... values) {
  throw UsageError(Error(std::errc::invalid_argument, diagnose(what, values...)));
}

template <class... Args>
[[noreturn]] void fail_usage(fmt::format_string<Args...> message, Args&&... args) {
  throw UsageError(
      Error(std::errc::invalid_argument, spell_nuls(fmt::format(message, std::forward<Args>(args)...))));
}

}  // namespace lockstep
