// A clip from the user's files.
#include <fmt/format.h>

#include "input/inputs.h"
#include "input/pair_reader.h"
#include "parity/fixtures.h"

namespace lockstep::parity {

Clip read_clip(const std::string& reference, const std::string& distorted, uint32_t frames) {
  const auto tell = [](std::string_view message) { fmt::print(stderr, "{}\n", message); };
  input::Inputs inputs({.reference = reference, .distorted = {distorted}, .max_pairs = frames}, {tell}, 0);
  inputs.match(0);
  input::PairReader reader(inputs, {input::Group{{0}}});
  Clip clip{distorted};
  for (auto pairs = reader.next(); pairs && pairs->reference; pairs = reader.next()) {
    clip.reference.push_back(pairs->reference);
    clip.distorted.push_back(pairs->distorted.front());
  }
  return clip;
}

}  // namespace lockstep::parity
