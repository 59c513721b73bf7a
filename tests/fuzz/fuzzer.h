// libFuzzer's entry. A refusal with a message is a good result; a crash or any other exception is a finding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/usage_error.h"
#include "lockstep/error.h"

namespace lockstep::fuzz {

void try_input(std::string_view bytes);

}  // namespace lockstep::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers,readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    lockstep::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  } catch (const lockstep::Error&) {       // NOLINT(bugprone-empty-catch)
  } catch (const lockstep::UsageError&) {  // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
