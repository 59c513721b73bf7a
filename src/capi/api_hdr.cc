// Implements libvmaf/libvmaf_hdr.h.
#include <string_view>

#include "capi/context.h"
#include "libvmaf/libvmaf_hdr.h"

using namespace lockstep;
using namespace lockstep::capi;

namespace {

std::string tag_of(const char* name) {
  return name == nullptr || std::string_view(name) == "unknown" ? "" : name;
}

ColourSpace colour_of(const VmafSourceColor& color) {
  return {tag_of(color.range), tag_of(color.primaries), tag_of(color.trc), tag_of(color.matrix)};
}

}  // namespace

int vmaf_set_source_colors(VmafContext* vmaf, const VmafSourceColor* ref, const VmafSourceColor* dist) {
  return guarded(__func__, vmaf, [&](Context& context) {
    context.set_colours(colour_of(*required(ref, "the reference's colour")),
                        colour_of(*required(dist, "the distorted video's colour")));
  });
}
