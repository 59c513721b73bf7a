#include "app/report/heat_maps.h"

#include <algorithm>
#include <array>

#include "core/arithmetic.h"
#include "engine/steps.h"

namespace lockstep::report {
namespace {

CellCount cells_of(const Format& format) {
  constexpr int kLeastSide = 8;
  constexpr int kMostCells = 240;
  const int side = std::max(kLeastSide, divide_up(std::max(format.width, format.height), kMostCells));
  return {divide_up(format.width, side), divide_up(format.height, side)};
}

// Returns CAMBI's options for a run that did not ask for it. Large frames are analysed at half their size, as
// the v1 models do.
OptionMap banding_options(const job::Rendition& rendition) {
  const Format& stored = rendition.video.format;
  OptionMap options{{"cambi_high_res_speedup", "1080"}, {"enc_bitdepth", std::to_string(stored.depth)}};
  if (rendition.colour.pq()) options.emplace("eotf", "pq");
  return options;
}

// The run's own requests come first, since a map should show what its score has seen.
std::vector<Features> features_with_maps(const job::Rendition& rendition) {
  std::vector<Features> all;
  for (const auto& request : rendition.features.requests())
    all.emplace_back().add(request->metric->name, request->options.changed());
  const std::array<std::pair<std::string_view, OptionMap>, 3> always{
      {{"adm", {}}, {"vif", {}}, {"cambi", banding_options(rendition)}}};
  for (const auto& [metric, options] : always) {
    if (find_metric(metric) != nullptr) all.emplace_back().add(metric, options);
  }
  return all;
}

std::optional<Plan> try_plan(const Features& features, const Format& format) {
  try {
    return Plan(features, format);
  } catch (const Error&) {
    return std::nullopt;
  }
}

// The colours get lighter as the fault grows, so their order survives grey print and colour blindness.
std::array<float, 3> colour_at(float level) {
  constexpr std::array<std::array<float, 3>, 5> kStops{
      {{0.2F, 0.05F, 0.5F}, {0.55F, 0.1F, 0.55F}, {0.88F, 0.28F, 0.3F}, {1, 0.62F, 0.1F}, {1, 1, 0.65F}}};
  const float place = level * (kStops.size() - 1);
  const size_t stop = std::min(static_cast<size_t>(place), kStops.size() - 2);
  std::array<float, 3> colour{};
  for (size_t i = 0; i < colour.size(); ++i)
    colour[i] = std::lerp(kStops[stop][i], kStops[stop + 1][i], place - static_cast<float>(stop));
  return colour;
}

}  // namespace

std::vector<DrawnMap> draw_maps(const job::Rendition& rendition, const video::PicturePair& pair) {
  const Format& format = pair.reference.format();
  std::vector<DrawnMap> maps;
  for (const Features& features : features_with_maps(rendition)) {
    const std::string_view metric = features.requests().front()->metric->name;
    if (std::ranges::count(maps, metric, &DrawnMap::metric) > 0) continue;
    const std::optional<Plan> plan = try_plan(features, format);
    if (!plan) continue;
    const bool scored = std::ranges::count(rendition.placements, metric, &Placement::metric) > 0;
    for (const HeatMap& offered : plan->steps().maps) {
      Grid<float> cells =
          offered.draw({pair.reference, pair.distorted, cells_of(format), plan->steps().target});
      const HotSpot spot = find_hot_spot(cells, offered.legend->noticeable, {format.width, format.height});
      maps.push_back({metric, offered.legend, std::move(cells), spot, scored});
    }
  }
  return maps;
}

Image map_levels(const DrawnMap& map) {
  Image image(map.cells.width(), map.cells.height());
  auto pixel = image.rgb.begin();
  for (const float value : map.cells.all()) pixel = std::fill_n(pixel, 3, to_byte(value / map.legend->full));
  return image;
}

Image map_over_frame(const DrawnMap& map, Image frame) {
  constexpr float kFrameBrightness = 0.6F;
  constexpr float kMostOpacity = 0.85F;
  uint8_t* pixel = frame.rgb.data();
  for (int y = 0; y < frame.height; ++y) {
    for (int x = 0; x < frame.width; ++x, pixel += 3) {
      const float value =
          map.cells(x * map.cells.width() / frame.width, y * map.cells.height() / frame.height);
      // Counting green twice approximates luma.
      const float grey =
          kFrameBrightness * static_cast<float>(pixel[0] + 2 * pixel[1] + pixel[2]) / (4 * 255);
      const float opacity = kMostOpacity * std::clamp(value / (2 * map.legend->noticeable), 0.0F, 1.0F);
      const std::array<float, 3> colour = colour_at(std::clamp(value / map.legend->full, 0.0F, 1.0F));
      for (size_t i = 0; i < colour.size(); ++i) pixel[i] = to_byte(grey + (colour[i] - grey) * opacity);
    }
  }
  return frame;
}

}  // namespace lockstep::report
