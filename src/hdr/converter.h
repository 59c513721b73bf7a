// Converts pictures of one format and colour space to another, with zimg set as libvmaf sets it.
#pragma once

#include <cstddef>
#include <memory>

#include "lockstep/conversion.h"
#include "lockstep/picture.h"

struct zimg_filter_graph;

namespace lockstep {

// A converter is thread-safe. zimg is loaded only when a converter first needs it, so other runs work without
// it.
class ColourConverter {
 public:
  // Both colour spaces must be complete.
  ColourConverter(const Format& from, const ColourSpace& from_colour, const Format& to,
                  const ColourSpace& to_colour);

  // Converts a host picture into one from `results`, or returns the picture itself if nothing changes.
  Picture convert(const Picture& picture, const PicturePool& results) const;

 private:
  // The graph is null if nothing changes.
  std::shared_ptr<zimg_filter_graph> graph_;
  size_t scratch_bytes_ = 0;
};

}  // namespace lockstep
