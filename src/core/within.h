// Saying where a failure happened.
#pragma once

#include <string_view>

#include "core/fail.h"

namespace lockstep {

// Puts `place` in front of the message of any Error that `work` throws.
template <class Work>
auto within(std::string_view place, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    Diagnostic diagnostic = error.diagnostic();
    diagnostic.message = spell_nuls(fmt::format("{}: {}", place, error.what()));
    throw Error(error.code(), std::move(diagnostic));
  }
}

}  // namespace lockstep
