#include "app/report/page_stills.h"

#include <algorithm>

#include "app/report/stills.h"

namespace lockstep::report {
namespace {

// As text, the pictures take a third more, which keeps a page below 6 MB.
constexpr size_t kBudget = 4'000'000;
constexpr size_t kBudgetOfRequestedView = 200'000;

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
    requested |= member.loaded->view.purpose == View::Purpose::kRequested;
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

size_t budget_for(std::span<const LoadedView> batch, size_t all_views) {
  const auto is_requested = [](const LoadedView& loaded) {
    return loaded.view.purpose == View::Purpose::kRequested;
  };
  return kBudget * batch.size() / all_views +
         kBudgetOfRequestedView * std::ranges::count_if(batch, is_requested);
}

}  // namespace

PageJson stills_json(const Results& results, const Footage& footage) {
  const std::vector<View> views = page_views(results, footage.requested);
  PageJson stills = PageJson::array();
  PageJson legends = PageJson::object();
  load_views(results, footage, views, [&](std::span<const LoadedView> batch) {
    for (const Still& still : make_stills(results, batch, budget_for(batch, views.size()), footage.threads))
      stills.push_back(describe(results, still));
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
