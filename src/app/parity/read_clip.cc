// A clip from the user's files.
#include <fmt/format.h>

#include "app/parity/fixtures.h"
#include "video/pair/inputs.h"
#include "video/pair/pair_reader.h"

namespace lockstep::parity {

Clip read_clip(const std::string& reference, const std::string& distorted, uint32_t frames) {
  const auto tell = [](std::string_view message) { fmt::print(stderr, "{}\n", message); };
  video::Inputs inputs({.reference = reference, .distorted = {distorted}, .max_pairs = frames}, {tell}, 0);
  inputs.match(0);
  video::PairReader reader(inputs, {video::Group{{0}}});
  Clip clip{distorted};
  for (auto pairs = reader.next(); pairs && pairs->reference; pairs = reader.next()) {
    clip.reference.push_back(pairs->reference);
    clip.distorted.push_back(pairs->distorted.front());
  }
  return clip;
}

}  // namespace lockstep::parity
