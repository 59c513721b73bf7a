// Generates clips that expose the usual faults of a fast path. They are the same on every machine.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lockstep/picture.h"

namespace lockstep::parity {

// This many frames fill the motion metric's widest window.
inline constexpr int kWindowFrames = 5;

struct Clip {
  std::string name;
  std::vector<Picture> reference;
  std::vector<Picture> distorted;

  const Format& format() const { return reference.front().format(); }
};

enum class Content {
  kScene,     // Texture and flat parts move. The copy is blurred, sharpened, grainy and exact by turns.
  kNoise,     // Noise fills the full range. The copy has unrelated or nearby values.
  kExtremes,  // Samples are black or white, as noise, stripes and flashes.
  kFlat,      // Each frame is one grey. The copy has faint grain.
  kBorder,    // Only the outermost samples differ from grey.
  kBands,     // Small flat cells have nearly equal greys. The copy has other cells.
};

// Another `seed` changes the distorted pictures alone.
Clip make_clip(Content content, const Format& format, int frames, unsigned seed = 0);

// Adds `margin` luma samples to the width and the height, as Metric::clip_margin asks.
Format enlarged(Format format, int margin);

// Returns small clips of odd and tiny sizes, at every depth and in every chroma format. With a margin they
// are larger, fewer and shorter.
std::vector<Clip> standard_clips(int margin = 0);

// Returns the clips for a metric that sets Metric::needs_banding. One is very wide, to get the widest
// windows.
std::vector<Clip> banded_clips();

// Reads the first frames of two videos.
Clip read_clip(const std::string& reference, const std::string& distorted, uint32_t frames = kWindowFrames);

}  // namespace lockstep::parity
