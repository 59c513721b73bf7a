// A clip from the user's files.
#include <fmt/format.h>

#include "input/inputs.h"
#include "input/pair_reader.h"
#include "parity/fixtures.h"

namespace lockstep::parity {

Clip read_clip(const std::string& reference, const std::string& distorted, uint32_t frames) {
  const auto tell = [](std::string_view message) { fmt::print(stderr, "{}\n", message); };
  input::Inputs inputs({.reference = reference, .distorted = {distorted}, .max_pairs = frames}, tell, tell);
  input::PairReader reader(inputs, PicturePool(inputs.format(), inputs.format().planes()), 0);
  Clip clip{distorted};
  while (const std::optional<input::Pair> pair = reader.next()) {
    clip.reference.push_back(pair->reference);
    clip.distorted.push_back(pair->distorted);
  }
  return clip;
}

}  // namespace lockstep::parity
