// The colour difference, pixel by pixel.
#include "core/real.h"
#include "metrics/ciede/ciede.h"
#include "metrics/colour/pixels.h"

namespace lockstep {
namespace {

using namespace ciede;
using namespace scalar;
#include "metrics/ciede/formulas.kernel"

}  // namespace

ColourDifferenceMeasure::Sums ColourDifferenceMeasure::plain(const Shared& /*shared*/,
                                                             const Variant& /*variant*/,
                                                             const Picture& reference,
                                                             const Picture& distorted) {
  const Format& format = reference.format();
  const colour::Planes wanted = colour::full_size_planes(reference.with_odd_chroma(/*held=*/false));
  const colour::Planes got = colour::full_size_planes(distorted.with_odd_chroma(/*held=*/false));
  Sums sums{};
  for (int y = 0; y < format.height; ++y) {
    for (int x = 0; x < format.width; ++x) {
      const auto lab = [&](const colour::Planes& planes) {
        return to_lab(planes[0](x, y), planes[1](x, y), planes[2](x, y), sample_unit(format.depth));
      };
      sums.units += difference(lab(wanted), lab(got));
    }
  }
  return sums;
}

}  // namespace lockstep
