// How Lockstep reports failures and warnings.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

#include "lockstep/diagnostic.h"

namespace lockstep {

// Lockstep throws this for a failure. The message names the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  Error(std::errc code, const std::string& message);
  Error(std::errc code, Diagnostic diagnostic);

  std::errc code() const noexcept { return code_; }
  const Diagnostic& diagnostic() const noexcept { return *diagnostic_; }

 private:
  std::errc code_;
  // The diagnostic is shared because copying an exception must not throw.
  std::shared_ptr<const Diagnostic> diagnostic_;
};

// Receives each diagnostic on the calling thread, and may throw to stop the work. A mistake that libvmaf
// passes over, such as an unknown option, arrives with Severity::kError. If the sink returns, the work goes
// on as it does in libvmaf.
using WarningSink = std::function<void(const Diagnostic&)>;

inline void ignore_warning(std::string_view /*message*/) {}

}  // namespace lockstep
