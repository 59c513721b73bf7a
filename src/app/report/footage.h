// Gets the pictures that a report shows, and draws their heat maps.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "app/job/replay.h"
#include "app/report/frame_choice.h"
#include "app/report/heat_maps.h"
#include "app/report/kept_frames.h"

namespace lockstep::report {

// Where the pictures come from, and which ones the user wants beside the worst.
struct Footage {
  const job::Replay& replay;
  const KeptFrames* kept = nullptr;
  std::span<const video::Length> requested;
  unsigned threads = 0;
};

struct LoadedView {
  View view;
  size_t rank = 0;  // Its place among the views that were given.
  video::PicturePair pictures;
  std::vector<DrawnMap> maps;
};

// Hands over the views whose pictures can be had, in order of time and in batches of bounded memory. Views of
// one frame of the reference come in the same batch, in their given order.
void load_views(const Results& results, const Footage& footage, std::span<const View> views,
                const std::function<void(std::span<const LoadedView>)>& take);

}  // namespace lockstep::report
