// Stores the result of one call to a source, with its diagnostics and any error, so that it can be acted on
// later.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "video/read/source.h"

namespace lockstep::video {

struct Reading {
  static Reading next(Source& source) {
    return of([&](Reading& reading, const WarningSink& report) { reading.frame = source.next(report); });
  }

  static Reading skip(Source& source, uint64_t count) {
    return of(
        [&](Reading& reading, const WarningSink& report) { reading.skipped = source.skip(count, report); });
  }

  void report_diagnostics(const WarningSink& report) const {
    for (const Diagnostic& diagnostic : diagnostics) report(diagnostic);
  }

  // Reports the diagnostics and throws the error, as the source did.
  void replay(const WarningSink& report) const {
    report_diagnostics(report);
    if (damage) throw Error(*damage);
  }

  std::optional<Frame> frame;
  uint64_t skipped = 0;
  std::optional<Error> damage;
  std::vector<Diagnostic> diagnostics;

 private:
  template <class Ask>
  static Reading of(Ask ask) {
    Reading reading;
    try {
      ask(reading, [&](const Diagnostic& diagnostic) { reading.diagnostics.push_back(diagnostic); });
    } catch (const Error& error) {
      // A lack of memory must not be stored as damage, since damage may be tolerated.
      if (error.code() == std::errc::not_enough_memory) throw;
      reading.damage = error;
    }
    return reading;
  }
};

}  // namespace lockstep::video
