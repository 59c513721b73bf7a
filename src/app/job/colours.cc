#include "app/job/colours.h"

#include <algorithm>

#include "app/job/messages.h"
#include "core/fail.h"
#include "hdr/colour.h"

namespace lockstep::job {
namespace {

std::string tag_of(video::Range range) {
  return range == video::Range::kUnknown ? "" : std::string(name_of(range));
}

ColourSpace colour_of(const video::SourceInfo& video, const video::Recipe& recipe, const ColourSpace& given) {
  const video::Colour& tags = video.colour;
  ColourSpace colour{tag_of(tags.range), tags.primaries, tags.transfer, tags.matrix};
  for (const ColourTag& tag : colour_tags()) {
    if (!(given.*tag.member).empty()) colour.*tag.member = given.*tag.member;
  }
  // RGB video reaches the model as YUV, with the recipe's range and matrix.
  if (video.rgb) {
    colour.range = tag_of(recipe.range);
    colour.matrix = recipe.matrix;
  }
  return colour;
}

}  // namespace

std::array<ColourSpace, 2> source_colours(const Settings& settings, const video::SourceInfo& reference,
                                          const video::SourceInfo& distorted,
                                          const video::Conversions& conversions) {
  std::array colours{colour_of(reference, conversions.reference, settings.colours[0]),
                     colour_of(distorted, conversions.distorted, settings.colours[1])};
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

video::Interpretation corrected_tags(const ColourSpace& flags) {
  video::Interpretation tags{.matrix = flags.matrix};
  if (!flags.range.empty()) tags.range = flags.range == "full" ? video::Range::kFull : video::Range::kLimited;
  return tags;
}

void warn_of_sdr_models(const video::SourceInfo& reference, const Rendition& rendition,
                        const WarningSink& report) {
  const video::SourceInfo& video = reference.colour.hdr() ? reference : rendition.video;
  if (!video.colour.hdr()) return;
  for (const std::string& label : rendition.model_labels)
    report(diagnose(kSdrModelOnHdr, video.path, video.colour.pq() ? "PQ" : "HLG", label));
}

}  // namespace lockstep::job
