// The outcome of asking a source for frames, kept for whoever is to act on it later.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "input/source.h"

namespace lockstep::input {

struct Reading {
  static Reading next(Source& source) {
    return of([&](Reading& reading, const Voice& voice) { reading.frame = source.next(voice); });
  }

  static Reading skip(Source& source, uint64_t count) {
    return of([&](Reading& reading, const Voice& voice) { reading.skipped = source.skip(count, voice); });
  }

  void tell(const Voice& voice) const {
    for (const auto& [sink, text] : remarks) (voice.*sink)(text);
  }

  // Does what the source did.
  void replay(const Voice& voice) const {
    tell(voice);
    if (damage) throw Error(*damage);
  }

  std::optional<Frame> frame;
  uint64_t skipped = 0;
  std::optional<Error> damage;
  std::vector<std::pair<WarningSink Voice::*, std::string>> remarks;

 private:
  template <class Ask>
  static Reading of(Ask ask) {
    Reading reading;
    try {
      ask(reading, {[&](std::string_view text) { reading.remarks.emplace_back(&Voice::warn, text); },
                    [&](std::string_view text) { reading.remarks.emplace_back(&Voice::announce, text); }});
    } catch (const Error& error) {
      reading.damage = error;
    }
    return reading;
  }
};

}  // namespace lockstep::input
