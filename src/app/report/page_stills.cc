#include "app/report/page_stills.h"

#include <algorithm>
#include <map>
#include <set>

#include "app/report/stills.h"

namespace lockstep::report {
namespace {

// The pictures get this many bytes. Base64 adds a third, which keeps a page below 6 MB.
constexpr size_t kBudget = 4'000'000;

// A frame that the user asks for has a budget of its own, which suffices for 1080p at full size unless there
// are very many.
constexpr size_t kBudgetOfRequestedView = 1'500'000;
constexpr size_t kBudgetOfAllRequested = 30'000'000;

bool is_requested(const View& view) { return view.purpose == View::Purpose::kRequested; }

std::string data_url(std::string_view format, const std::string& file) {
  return fmt::format("data:image/{};base64,{}", format, base64(file));
}

PageJson describe(const video::Window& window) {
  return PageJson::array({window.left, window.top, window.width, window.height});
}

PageJson describe(const StillPicture& picture) {
  PageJson details = PageJson::array();
  for (const Detail& detail : picture.details) {
    details.push_back({{"window", describe(detail.window)},
                       {"image", data_url(detail.lossless ? "png" : "jpeg", detail.file)},
                       {"lossless", detail.lossless}});
  }
  return {{"whole", data_url("jpeg", picture.whole)}, {"details", std::move(details)}};
}

PageJson describe(const Results& results, const Still::Member& member) {
  const auto [rendition, frame] = member.loaded->view.pair;
  PageJson maps = PageJson::array();
  for (size_t i = 0; const DrawnMap& map : member.loaded->maps) {
    maps.push_back({{"id", map.legend->id},
                    {"image", data_url("jpeg", member.map_files[i++])},
                    {"peak", map.spot.peak},
                    {"share", map.spot.share},
                    {"region", map.spot.region ? describe(*map.spot.region) : PageJson()}});
  }
  return {{"rendition", rendition},
          {"frame", frame},
          {"picture", describe(member.picture)},
          {"costs", costs_json(results.renditions[rendition], results.main_score(), frame)},
          {"maps", std::move(maps)}};
}

PageJson describe(const Results& results, const Still& still) {
  PageJson views = PageJson::array();
  bool requested = false;
  for (const Still::Member& member : still.members) {
    views.push_back(describe(results, member));
    requested |= is_requested(member.loaded->view);
  }
  const Format& format = still.reference.picture->format();
  return {{"width", format.width},
          {"height", format.height},
          {"requested", requested},
          {"tone_mapped", still.colour->hdr()},
          {"reference", describe(still.reference)},
          {"views", std::move(views)}};
}

PageJson legend_json(const Results& results, const DrawnMap& map) {
  PageJson scores = PageJson::array();
  for (const job::Rendition& rendition : results.renditions) {
    for (const auto& column : rendition.columns) {
      const std::string& name = column.names.log_name;
      const Metric* metric = source_of(rendition, name).metric;
      if (metric != nullptr && metric->name == map.metric && std::ranges::count(scores, PageJson(name)) == 0)
        scores.push_back(name);
    }
  }
  const MapLegend& legend = *map.legend;
  return {{"label", legend.label},      {"fault", legend.fault},           {"about", legend.about},
          {"unit", legend.unit},        {"noticeable", legend.noticeable}, {"full", legend.full},
          {"scores", std::move(scores)}};
}

// The frames that the user has asked for are encoded apart from the others, each group within its own budget.
std::vector<PageJson> describe_batch(const Results& results, std::span<const LoadedView> batch,
                                     std::span<const View> all, unsigned threads) {
  std::set<uint64_t> requested_frames;
  for (const View& view : all) {
    if (is_requested(view)) requested_frames.insert(reference_frame(results, view.pair));
  }
  const auto shows_requested = [&](const View& view) {
    return requested_frames.contains(reference_frame(results, view.pair));
  };
  std::multimap<uint64_t, PageJson> by_time;
  for (const bool requested : {false, true}) {
    std::vector<LoadedView> group;
    std::ranges::copy_if(batch, std::back_inserter(group),
                         [&](const LoadedView& loaded) { return shows_requested(loaded.view) == requested; });
    if (group.empty()) continue;
    const size_t views = std::ranges::count(all, requested, shows_requested);
    const size_t budget =
        requested ? std::min(kBudgetOfRequestedView * views, kBudgetOfAllRequested) : kBudget;
    for (const Still& still : make_stills(results, group, budget * group.size() / views, threads))
      by_time.emplace(reference_frame(results, still.members.front().loaded->view.pair),
                      describe(results, still));
  }
  std::vector<PageJson> stills;
  stills.reserve(by_time.size());
  for (auto& [time, still] : by_time) stills.push_back(std::move(still));
  return stills;
}

}  // namespace

PageJson stills_json(const Results& results, const Footage& footage) {
  const std::vector<View> views = page_views(results, footage.requested);
  PageJson stills = PageJson::array();
  PageJson legends = PageJson::object();
  load_views(results, footage, views, [&](std::span<const LoadedView> batch) {
    std::ranges::move(describe_batch(results, batch, views, footage.threads), std::back_inserter(stills));
    for (const LoadedView& loaded : batch) {
      for (const DrawnMap& map : loaded.maps) {
        const std::string id(map.legend->id);
        if (!legends.contains(id)) legends[id] = legend_json(results, map);
      }
    }
  });
  const PageJson reason =
      stills.empty() && !views.empty()
          ? "This report has no pictures, since the videos could not be read again. They came "
            "through a pipe or from memory, or have moved or changed since they were scored."
          : PageJson();
  return {{"maps", std::move(legends)}, {"no_stills", reason}, {"stills", std::move(stills)}};
}

}  // namespace lockstep::report
