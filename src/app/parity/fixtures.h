// Generated clips that expose the usual faults of a fast path. They are the same on every machine.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lockstep/picture.h"

namespace lockstep::parity {

// Enough for the widest window of motion.
inline constexpr int kWindowFrames = 5;

struct Clip {
  std::string name;
  std::vector<Picture> reference;
  std::vector<Picture> distorted;

  const Format& format() const { return reference.front().format(); }
};

enum class Content {
  kScene,     // moving texture and flat parts; the copy is blurred, sharpened, grainy and exact by turns
  kNoise,     // the full range, with unrelated or nearby values in the copy
  kExtremes,  // only black and white, as noise, stripes and flashes
  kFlat,      // one grey, with faint grain in the copy
  kBorder,    // only the outermost samples differ from grey
  kBands,     // small flat cells of nearly equal greys; the copy has others
};

// Another `seed` changes the distorted pictures alone.
Clip make_clip(Content content, const Format& format, int frames, unsigned seed = 0);

// With `margin` more luma samples each way; see Metric::clip_margin.
Format enlarged(Format format, int margin);

// Small clips of odd and tiny sizes, at every depth and in every chroma format. With a margin they are
// larger, fewer and shorter.
std::vector<Clip> standard_clips(int margin = 0);

// For Metric::needs_banding. The long one has the widest windows.
std::vector<Clip> banded_clips();

// The first frames of two videos.
Clip read_clip(const std::string& reference, const std::string& distorted, uint32_t frames = kWindowFrames);

}  // namespace lockstep::parity
