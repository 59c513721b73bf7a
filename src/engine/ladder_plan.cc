#include "engine/ladder_plan.h"

#include <algorithm>

#include "engine/steps.h"

namespace lockstep {
namespace {

using Measurement = Plan::Steps::Measurement;

// Copies a plan's formats and settings, without its measurements, formulas and columns.
std::shared_ptr<Plan::Steps> outline_of(const Plan::Steps& steps) {
  return std::make_shared<Plan::Steps>(Plan::Steps{.sources = steps.sources,
                                                   .conversion = steps.conversion,
                                                   .format = steps.format,
                                                   .distorted = steps.distorted,
                                                   .subsample = steps.subsample,
                                                   .target = steps.target,
                                                   .planes = steps.planes,
                                                   .placements = steps.placements});
}

template <class Measurements>
auto find_alike(Measurements& all, const Measurement& wanted) {
  return std::ranges::find_if(all, [&](const Measurement& other) {
    return other.device == wanted.device && other.pass->measures_alike(*wanted.pass);
  });
}

Plan join(std::span<const Plan> plans, const Plan& together) {
  const std::shared_ptr<Plan::Steps> steps = outline_of(together.steps());
  std::vector<Measurement>& all = steps->measurements;
  for (int video = 0; video < std::ssize(plans); ++video) {
    for (const Measurement& own : plans[video].steps().measurements) {
      auto shared = find_alike(all, own);
      if (shared == all.end()) shared = all.insert(all.end(), {own.pass->for_videos(1), own.device});
      shared->every_frame |= own.every_frame;
      shared->videos.push_back(video);
    }
  }
  for (Measurement& measurement : all)
    measurement.pass = measurement.pass->for_videos(static_cast<int>(measurement.videos.size()));
  steps->lay_out();
  return Plan(steps);
}

}  // namespace

LadderPlan::LadderPlan(std::span<const Plan> plans, const Plan& together)
    : plan_(join(plans, together)), pieces_(plans.size()) {
  for (int video = 0; video < std::ssize(plans); ++video) {
    for (const Measurement& own : plans[video].steps().measurements) {
      const Measurement& shared = *find_alike(plan_.steps().measurements, own);
      const auto place = static_cast<int>(std::ranges::find(shared.videos, video) - shared.videos.begin());
      pieces_[video].push_back({shared.offset + shared.pass->sums_offset(place, /*variant=*/0), own.offset,
                                own.pass->sums_bytes()});
    }
  }
}

Plan LadderPlan::moved(const DeviceHandle& from, const DeviceHandle& to) const {
  const std::shared_ptr<Plan::Steps> steps = outline_of(plan_.steps());
  for (const Measurement& own : plan_.steps().measurements) {
    steps->measurements.push_back({.pass = own.pass->for_videos(static_cast<int>(own.videos.size())),
                                   .device = own.device == from ? to : own.device,
                                   .every_frame = own.every_frame,
                                   .videos = own.videos});
  }
  steps->lay_out();
  return Plan(steps);
}

void LadderPlan::extract(size_t video, std::span<const std::byte> sums, std::span<std::byte> own) const {
  for (const auto& [from, to, bytes] : pieces_.at(video))
    std::ranges::copy(sums.subspan(from, bytes), own.subspan(to).begin());
}

}  // namespace lockstep
