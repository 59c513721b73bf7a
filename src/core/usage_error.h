// Settings that make no sense, whatever the files hold.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "core/message.h"

namespace lockstep {

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void fail_usage(fmt::format_string<Args...> message, Args&&... args) {
  throw UsageError(spell_nuls(fmt::format(message, std::forward<Args>(args)...)));
}

}  // namespace lockstep
