#include "job/hdr.h"

#include "conversion/colour.h"
#include "core/fail.h"

namespace lockstep::job {
namespace {

std::string name_of(input::Range range) {
  return range == input::Range::kUnknown ? "" : range == input::Range::kFull ? "full" : "limited";
}

ColourSpace colour_of(const input::SourceInfo& video, const input::Recipe& recipe, const ColourSpace& given) {
  const input::Colour& tags = video.colour;
  ColourSpace colour{name_of(tags.range), tags.primaries, tags.transfer, tags.matrix};
  for (const ColourTag& tag : colour_tags()) {
    if (!(given.*tag.member).empty()) colour.*tag.member = given.*tag.member;
  }
  if (video.rgb) {  // its pictures are made by the recipe
    colour.range = name_of(recipe.range);
    colour.matrix = recipe.matrix;
  }
  return colour;
}

}  // namespace

std::array<ColourSpace, 2> source_colours(const Settings& settings, const input::SourceInfo& reference,
                                          const input::SourceInfo& distorted, const input::Match& match) {
  std::array colours{colour_of(reference, match.reference, settings.colours[0]),
                     colour_of(distorted, match.distorted, settings.colours[1])};
  const std::string& wanted = colours[0].transfer;
  const std::string& found = colours[1].transfer;
  if (!wanted.empty() && !found.empty() && wanted != found) {
    fail(
        "\"{}\" has the transfer {} and \"{}\" has {}; nothing is tone-mapped, so convert one first, or "
        "correct a wrong tag with --color_trc_ref or --color_trc_dist",
        reference.path, wanted, distorted.path, found);
  }
  return colours;
}

}  // namespace lockstep::job
