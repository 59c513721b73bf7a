// Reads a clip from the user's files.
#include <fmt/format.h>

#include "app/parity/fixtures.h"
#include "video/pair/pair_reader.h"
#include "video/read/open_videos.h"

namespace lockstep::parity {

// Back ends must agree on any pictures, so the frames are paired in order and are not aligned.
Clip read_clip(const std::string& reference, const std::string& distorted, uint32_t frames) {
  const auto print_message = [](std::string_view message) { fmt::print(stderr, "{}\n", message); };
  const video::InputSettings settings{.reference = reference,
                                      .distorted = {distorted},
                                      .limit = {frames},
                                      .pairing = video::Pairing::kOrder,
                                      .as_is = true};
  video::Inputs inputs(settings, video::open_videos(settings, /*threads=*/0, print_message), {print_message},
                       /*threads=*/0);
  video::Matcher matcher(inputs, std::array{video::MatchRequest()});
  std::ranges::for_each(matcher.videos(0).conversions.notes, print_message);
  video::PairReader reader(matcher, {video::Group{{0}}});
  Clip clip{distorted};
  for (auto pairs = reader.next(); pairs && pairs->reference; pairs = reader.next()) {
    clip.reference.push_back(pairs->reference);
    clip.distorted.push_back(pairs->members.front().picture);
  }
  return clip;
}

}  // namespace lockstep::parity
