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

// Says where the pictures come from, and which frames the user wants to see besides the worst.
struct Footage {
  const job::Replay& replay;
  const KeptFrames* kept = nullptr;
  std::span<const video::Length> requested;
  unsigned threads = 0;
};

struct LoadedView {
  View view;
  // This is the view's index in the list that load_views was given.
  size_t rank = 0;
  video::PicturePair pictures;
  std::vector<DrawnMap> maps;
};

// Calls `take` with the views whose pictures are available, in order of time and in batches of bounded
// memory. Views of one reference frame come in the same batch, in their given order.
void load_views(const Results& results, const Footage& footage, std::span<const View> views,
                const std::function<void(std::span<const LoadedView>)>& take);

}  // namespace lockstep::report
