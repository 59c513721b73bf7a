#include "app/report/footage.h"

#include <algorithm>

#include "core/parallel.h"

namespace lockstep::report {
namespace {

constexpr size_t kMostBytesInBatch = size_t{512} << 20;

// A heat map is drawn by a metric's plain definition, which works on whole planes of 32-bit values.
// Butteraugli's needs about this many bytes for each sample.
constexpr size_t kBytesPerSampleOfMaps = 200;
constexpr size_t kMostBytesForMaps = size_t{8} << 30;

void load_pictures(std::vector<LoadedView>& batch, const Footage& footage) {
  std::vector<video::PairChoice> lacking;
  for (LoadedView& loaded : batch) {
    if (footage.kept != nullptr) loaded.pictures = footage.kept->find(loaded.view.pair);
    if (!loaded.pictures) lacking.push_back(loaded.view.pair);
  }
  const std::vector<video::PicturePair> read = footage.replay.pairs(lacking);
  for (size_t next = 0; LoadedView & loaded : batch) {
    if (!loaded.pictures) loaded.pictures = read[next++];
  }
  std::erase_if(batch, [](const LoadedView& loaded) { return !loaded.pictures; });
}

}  // namespace

void load_views(const Results& results, const Footage& footage, std::span<const View> views,
                const std::function<void(std::span<const LoadedView>)>& take) {
  std::vector<LoadedView> pending;
  for (const View& view : views) pending.push_back({view, pending.size()});
  const auto time_of = [&](const LoadedView& loaded) { return reference_frame(results, loaded.view.pair); };
  std::ranges::stable_sort(pending, {}, time_of);

  const Format& format = results.renditions.front().format;
  const size_t most_views = kMostBytesInBatch / (2 * PictureLayout(format, format.planes()).bytes);
  const size_t bytes_for_maps = kBytesPerSampleOfMaps * format.width * format.height;
  const auto threads =
      static_cast<unsigned>(std::min<size_t>(footage.threads, kMostBytesForMaps / bytes_for_maps));
  for (auto next = pending.begin(); next != pending.end();) {
    std::vector<LoadedView> batch{*next++};
    while (next != pending.end() && (batch.size() < most_views || time_of(*next) == time_of(batch.back())))
      batch.push_back(*next++);
    load_pictures(batch, footage);
    for_each_in_parallel(batch.size(), threads, [&](size_t i) {
      LoadedView& loaded = batch[i];
      if (loaded.view.purpose != View::Purpose::kComparison)
        loaded.maps = draw_maps(results.renditions[loaded.view.pair.rendition], loaded.pictures);
    });
    if (!batch.empty()) take(batch);
  }
}

}  // namespace lockstep::report
