// Reads a few pictures as they are stored, for the judgements that thumbnails cannot make.
#pragma once

#include <cstdint>
#include <vector>

#include "video/match/geometry.h"
#include "video/pair/video_pair.h"

namespace lockstep::video {

// Some pairs of the map, neither cropped nor scaled. They are spread over all of it where seeking is cheap,
// and else lie a little after the pair `near`. Blank ones are passed over, unless all are. It gives
// fewer, or none, where a video ends or is damaged.
std::vector<PicturePair> sample_pairs(const VideoPair& videos, const FrameMap& map, uint64_t near);

// Whether a piped pair goes on to the end of its first window.
bool fills_window(const VideoPair& videos);

// Whether the pictures of that video show a hard telecine.
bool probe_pulldown(const VideoPair& videos, Side side);

}  // namespace lockstep::video
