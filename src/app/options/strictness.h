// --strict turns each warning into an error.
#pragma once

#include "lockstep/error.h"

namespace lockstep::options {

// The Error keeps the warning's code and fields.
inline void throw_if_warning(Diagnostic diagnostic) {
  if (diagnostic.severity != Severity::kWarning) return;
  diagnostic.severity = Severity::kError;
  diagnostic.message += " [--strict]";
  throw Error(std::errc::invalid_argument, std::move(diagnostic));
}

}  // namespace lockstep::options
