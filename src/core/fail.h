// Throwing an Error.
#pragma once

#include <fmt/format.h>

#include <utility>

#include "core/message.h"
#include "lockstep/error.h"

namespace lockstep {

template <class... Values>
[[noreturn]] void fail(std::type_identity_t<MessageWith<sizeof...(Values)>> what, const Values&... values) {
  throw Error(what.message.error_class, diagnose(what, values...));
}

// These overloads are for failures that no program needs to tell apart, so their diagnostics have no code.
template <class... Args>
[[noreturn]] void fail(std::errc code, fmt::format_string<Args...> message, Args&&... args) {
  throw Error(code, spell_nuls(fmt::format(message, std::forward<Args>(args)...)));
}

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  fail(std::errc::invalid_argument, message, std::forward<Args>(args)...);
}

}  // namespace lockstep
