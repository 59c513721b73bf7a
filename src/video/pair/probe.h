// Reads a few full pictures, for the decisions that thumbnails are too small for.
#pragma once

#include <cstdint>
#include <vector>

#include "video/match/geometry.h"
#include "video/pair/video_pair.h"

namespace lockstep::video {

// Returns some pairs of the map, neither cropped nor scaled. They are spread over the whole map if seeking is
// cheap, and otherwise follow the pair `near`. Blank pairs are skipped unless all are blank. There are fewer,
// or none, if a video ends or is damaged.
std::vector<PicturePair> sample_pairs(const VideoPair& videos, const FrameMap& map, uint64_t near);

// True if the distorted video is at least as long as the window within which a pipe is aligned.
bool fills_window(const VideoPair& videos);

// True if the pictures of the video on that side show a hard telecine.
bool probe_pulldown(const VideoPair& videos, Side side);

}  // namespace lockstep::video
