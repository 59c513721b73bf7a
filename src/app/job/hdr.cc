#include "app/job/hdr.h"

#include <algorithm>

#include "app/job/messages.h"
#include "core/fail.h"
#include "hdr/colour.h"

namespace lockstep::job {
namespace {

std::string name_of(video::Range range) {
  return range == video::Range::kUnknown ? "" : range == video::Range::kFull ? "full" : "limited";
}

ColourSpace colour_of(const video::SourceInfo& video, const video::Recipe& recipe, const ColourSpace& given) {
  const video::Colour& tags = video.colour;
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

std::array<ColourSpace, 2> source_colours(const Settings& settings, const video::SourceInfo& reference,
                                          const video::SourceInfo& distorted, const video::Match& match) {
  std::array colours{colour_of(reference, match.reference, settings.colours[0]),
                     colour_of(distorted, match.distorted, settings.colours[1])};
  const std::string& wanted = colours[0].transfer;
  const std::string& found = colours[1].transfer;
  if (!wanted.empty() && !found.empty() && wanted != found) {
    fail(kTransfersDiffer, reference.path, wanted, distorted.path, found);
  }
  return colours;
}

void check_hdr_model(const Settings& settings, const video::SourceInfo& reference,
                     const Rendition& rendition) {
  const auto& target = rendition.features.conversion_target();
  if (!target || !video::Colour{.transfer = target->colour.transfer}.hdr()) return;
  for (const size_t side : {0, 1}) {
    const video::SourceInfo& video = side == 0 ? reference : rendition.video;
    if (settings.colours.at(side).transfer.empty() && !video.colour.transfer.empty() && !video.colour.hdr())
      fail(kHdrModelOnSdr, video.path, video.colour.transfer, side == 0 ? "ref" : "dist");
  }
}

void check_sdr_models(const Settings& settings, const video::SourceInfo& reference,
                      const Rendition& rendition, const WarningSink& report) {
  // A flag is harmless if it repeats the tag, or if the videos are alike with and without it.
  const auto check_flags = [&](std::string_view tag, std::string ColourSpace::*member,
                               const std::string& of_reference, const std::string& of_distorted) {
    const auto given = [&](size_t side, const std::string& tagged) {
      return (settings.colours.at(side).*member).empty() ? tagged : settings.colours.at(side).*member;
    };
    if (given(0, of_reference) == of_reference && given(1, of_distorted) == of_distorted) return;
    const auto differ = [](const std::string& one, const std::string& other) {
      return !one.empty() && !other.empty() && one != other;
    };
    const bool converted = reference.rgb || rendition.video.rgb || differ(of_reference, of_distorted);
    if (converted || differ(given(0, of_reference), given(1, of_distorted))) fail(kColourFlagUnused, tag);
  };
  const auto range_of = [](const video::SourceInfo& video) {
    return name_of(std::max(video.colour.range, video::Range::kLimited));
  };
  check_flags("range", &ColourSpace::range, range_of(reference), range_of(rendition.video));
  check_flags("matrix", &ColourSpace::matrix, reference.colour.matrix, rendition.video.colour.matrix);
  check_flags("primaries", &ColourSpace::primaries, reference.colour.primaries,
              rendition.video.colour.primaries);

  const video::SourceInfo& video = reference.colour.hdr() ? reference : rendition.video;
  if (!video.colour.hdr()) return;
  for (const std::string& label : rendition.model_labels)
    report(diagnose(kSdrModelOnHdr, video.path, video.colour.pq() ? "PQ" : "HLG", label));
}

}  // namespace lockstep::job
