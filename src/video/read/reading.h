// The outcome of asking a source for frames, kept for whoever is to act on it later.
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

  void tell(const WarningSink& report) const {
    for (const Diagnostic& diagnostic : diagnostics) report(diagnostic);
  }

  // Does what the source did.
  void replay(const WarningSink& report) const {
    tell(report);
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
      // A lack of memory says nothing about the video, and damage may be excused.
      if (error.code() == std::errc::not_enough_memory) throw;
      reading.damage = error;
    }
    return reading;
  }
};

}  // namespace lockstep::video
