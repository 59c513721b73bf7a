#include "app/report/page_series.h"

#include <algorithm>

#include "core/parallel.h"

namespace lockstep::report {
namespace {

// This many values take about 21 MB of a page. If there are more, the features that only feed a model are
// left out.
constexpr uint64_t kMostValues = 4'000'000;

bool has_room_for_all(const Results& results) {
  uint64_t values = 0;
  for (const job::Rendition& rendition : results.renditions)
    values += rendition.frames / results.range(rendition).step() * rendition.table.columns().size();
  return values <= kMostValues;
}

struct MenuEntry {
  enum class Group { kModel, kRequested, kFeature };

  Group group;
  std::string name;
  std::string label;
};

std::vector<MenuEntry> menu_of(const Results& results, bool complete) {
  using enum MenuEntry::Group;
  std::vector<MenuEntry> menu;
  for (const job::Rendition& rendition : results.renditions) {
    const std::vector<std::string> requested = requested_scores(rendition, rendition.model_names);
    for (const Column* column : results.whole_columns(rendition)) {
      const std::string& name = column->log_name();
      const MenuEntry::Group group = std::ranges::count(rendition.model_names, name) > 0 ? kModel
                                     : std::ranges::count(requested, name) > 0           ? kRequested
                                                                                         : kFeature;
      if ((complete || group != kFeature || name == results.main_score()) &&
          std::ranges::count(menu, name, &MenuEntry::name) == 0)
        menu.push_back({group, name, label_of(rendition, name)});
    }
  }
  std::ranges::stable_sort(menu, {}, &MenuEntry::group);
  return menu;
}

PageJson describe(const MenuEntry& entry) {
  constexpr std::array kGroups{"model", "requested", "feature"};
  return {
      {"name", entry.name}, {"label", entry.label}, {"group", kGroups.at(static_cast<size_t>(entry.group))}};
}

// Adds the rendition's times to `list` and returns their index. Renditions mostly have the same times, which
// are then stored once.
PageJson add_times(PageJson& list, const Results& results, const job::Rendition& rendition) {
  if (rendition.times.size() < rendition.frames) return nullptr;
  std::vector<double> times;
  results.range(rendition).for_each([&](uint32_t frame) { times.push_back(rendition.times[frame]); });
  const PageJson text = packed(times);
  const auto place = std::find(list.begin(), list.end(), text) - list.begin();
  if (place == std::ssize(list)) list.push_back(text);
  return place;
}

// Packets are assigned to frames by their times, since a frame may have two packets, and a packet may give
// two fields.
PageJson coding_json(const Results& results, const job::Rendition& rendition,
                     const std::vector<video::CodedFrame>& packets) {
  if (packets.empty() || rendition.times.size() < rendition.frames)
    return {{"bytes", nullptr}, {"types", nullptr}};
  const std::vector<double>& times = rendition.times;
  const auto first_from = [&](double seconds) {
    return std::ranges::lower_bound(packets, seconds - video::kTimeRounding, {}, &video::CodedFrame::seconds);
  };
  // Frames that were left out may follow a frame, and their packets are not its own.
  constexpr double kMostPeriods = 0.75;
  const double longest = kMostPeriods / frames_per_second(rendition);
  const uint32_t step = results.range(rendition).step();
  std::vector<uint32_t> bytes((rendition.frames - 1) / step + 1);
  std::string types(bytes.size(), '?');
  for (uint32_t frame = 0; frame < rendition.frames; ++frame) {
    const double next = frame + 1 < rendition.frames ? times[frame + 1] : times[frame] + longest;
    const auto first = first_from(times[frame]);
    const auto end = first_from(std::min(next, times[frame] + longest));
    for (auto packet = first; packet < end; ++packet) bytes[frame / step] += packet->bytes;
    if (frame % step == 0 && first < end) types[frame / step] = first->type;
  }
  return {{"bytes", packed(bytes)}, {"types", std::move(types)}};
}

PageJson rendition_json(const Results& results, const job::Rendition& rendition,
                        std::span<const MenuEntry> menu) {
  PageJson json{
      {"series", PageJson::array()}, {"worst", PageJson::object()}, {"findings", PageJson::array()}};
  for (const Column* column : results.whole_columns(rendition)) {
    const std::string& name = column->log_name();
    if (std::ranges::count(menu, name, &MenuEntry::name) == 0) continue;
    const std::vector<double> scores = scores_of(*column, results.range(rendition));
    json["series"].push_back(
        PageJson::array({name, packed(std::vector<float>(scores.begin(), scores.end()))}));
    PageJson& worst = json["worst"][name] = PageJson::array();
    for (const Moment& moment : results.worst_moments(rendition, name)) {
      worst.push_back({{"frame", moment.frame},
                       {"scored_frame", moment.scored_frame},
                       {"score", moment.score},
                       {"costs", costs_json(rendition, name, moment.frame)}});
    }
  }
  for (const video::Finding& finding : rendition.findings) {
    const video::Scene span = scored_span(rendition, finding);
    json["findings"].push_back(PageJson::array({span.first, span.end}));
  }
  return json;
}

}  // namespace

PageJson series_json(const Results& results, const Footage& footage) {
  const bool complete = has_room_for_all(results);
  const std::vector<MenuEntry> menu = menu_of(results, complete);
  std::vector<PageJson> renditions(results.renditions.size());
  for_each_in_parallel(renditions.size(), footage.threads, [&](size_t i) {
    renditions[i] = rendition_json(results, results.renditions[i], menu);
    renditions[i].update(coding_json(results, results.renditions[i], footage.replay.coded_frames(i)));
  });
  PageJson times = PageJson::array();
  for (size_t i = 0; i < renditions.size(); ++i)
    renditions[i]["times"] = add_times(times, results, results.renditions[i]);
  PageJson scores = PageJson::array();
  for (const MenuEntry& entry : menu) scores.push_back(describe(entry));
  return {{"complete", complete},
          {"scores", std::move(scores)},
          {"times", std::move(times)},
          {"renditions", std::move(renditions)}};
}

}  // namespace lockstep::report
