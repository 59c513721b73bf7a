// The share of a plan that runs on one unit, and the earlier pictures that it still needs.
#pragma once

#include <algorithm>
#include <deque>
#include <span>
#include <vector>

#include "engine/steps.h"
#include "lockstep/picture.h"

namespace lockstep {

class UnitWork {
 public:
  using Measurement = Plan::Steps::Measurement;

  UnitWork(const Plan::Steps& steps, const DeviceHandle& device) : steps_(steps) {
    for (const Measurement& measurement : steps.measurements) {
      if (measurement.device != device) continue;
      measurements_.push_back(&measurement);
      max_lag_ = std::max(max_lag_, static_cast<size_t>(measurement.lag));
      keeps_pairs_ |= measurement.pass->reads().pairs;
      if (measurement.pass->reads().chroma) planes_ = steps.planes;
    }
  }

  const std::vector<const Measurement*>& measurements() const { return measurements_; }
  int planes() const { return planes_; }

  bool reads_distorted(uint32_t frame) const {
    return keeps_pairs_ ||
           std::ranges::any_of(measurements_, [&](auto* m) { return m->lag == 0 && steps_.runs(*m, frame); });
  }
  bool reads_reference(uint32_t frame) const { return max_lag_ > 0 || reads_distorted(frame); }

  // The "others" of a measure, as its Reads describes them.
  std::vector<Picture> others_of(const Measurement& measurement, std::span<const Picture> distorted) const {
    std::vector<Picture> others;
    const auto add_own = [&](std::span<const Picture> videos) {
      if (!measurement.pass->reads().distorted()) return;
      if (measurement.videos.empty()) others.insert(others.end(), videos.begin(), videos.end());
      for (const int video : measurement.videos) others.push_back(videos[video]);
    };
    add_own(distorted);
    if (measurement.lag == 0) return others;
    const std::vector<Picture>& earlier = history_[measurement.lag - 1];
    others.push_back(earlier.front());
    add_own(std::span(earlier).subspan(1));
    return others;
  }

  void remember(const Picture& reference, std::span<const Picture> distorted) {
    std::vector<Picture>& frame = history_.emplace_front(1, reference);
    if (keeps_pairs_) frame.insert(frame.end(), distorted.begin(), distorted.end());
    if (history_.size() > max_lag_) history_.pop_back();
  }

 private:
  const Plan::Steps& steps_;
  std::vector<const Measurement*> measurements_;
  int planes_ = 1;
  size_t max_lag_ = 0;
  bool keeps_pairs_ = false;
  std::deque<std::vector<Picture>> history_;  // newest first; a frame's reference comes first
};

}  // namespace lockstep
