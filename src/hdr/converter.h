// Converts pictures of one format and colour space to another, with zimg set as libvmaf sets it.
#pragma once

#include <cstddef>
#include <memory>

#include "lockstep/conversion.h"
#include "lockstep/picture.h"

struct zimg_filter_graph;

namespace lockstep {

// Thread-safe. The first one opens zimg, so that no other run needs it.
class ColourConverter {
 public:
  // Both colour spaces must be complete.
  ColourConverter(const Format& from, const ColourSpace& from_colour, const Format& to,
                  const ColourSpace& to_colour);

  // Of a host picture: the picture itself if nothing changes, else one from `results`.
  Picture convert(const Picture& picture, const PicturePool& results) const;

 private:
  std::shared_ptr<zimg_filter_graph> graph_;  // null if nothing changes
  size_t scratch_bytes_ = 0;
};

}  // namespace lockstep
