#include "app/report/map_pictures.h"

#include <mutex>

#include "app/report/display.h"
#include "core/parallel.h"

namespace lockstep::report {

size_t draw_map_pictures(const Results& results, const Footage& footage, const MapWriter& write) {
  const std::vector<View> views =
      footage.requested.empty() ? worst_views(results) : requested_views(results, footage.requested);
  size_t lacking = views.size();
  std::mutex writing;
  load_views(results, footage, views, [&](std::span<const LoadedView> batch) {
    lacking -= batch.size();
    for_each_in_parallel(batch.size(), footage.threads, [&](size_t i) {
      const auto& [view, rank, pictures, maps] = batch[i];
      const Image frame = to_rgb(pictures.distorted, results.renditions[view.pair.rendition].colour,
                                 whole_frame(pictures.distorted.format()), /*shrink=*/1);
      for (const DrawnMap& map : maps) {
        const std::string png = encode_png(map_over_frame(map, frame));
        const std::scoped_lock lock(writing);
        write(view.pair, map.legend->id, png);
      }
    });
  });
  return lacking;
}

}  // namespace lockstep::report
