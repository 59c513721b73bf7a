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
      reach_ = std::max(reach_, static_cast<size_t>(measurement.reads.reach()));
      keeps_pairs_ |= measurement.reads.pairs || measurement.reads.history > 0;
      if (measurement.reads.chroma) planes_ = steps.planes;
    }
  }

  const std::vector<const Measurement*>& measurements() const { return measurements_; }
  int planes() const { return planes_; }

  bool reads_distorted(uint32_t frame) const {
    return keeps_pairs_ || std::ranges::any_of(measurements_, [&](auto* m) {
             return m->reads.lag == 0 && steps_.runs(*m, frame);
           });
  }
  bool reads_reference(uint32_t frame) const { return reach_ > 0 || reads_distorted(frame); }

  // Gathers the pictures that a measure gets besides the current reference, in the order that Reads
  // describes.
  std::vector<Picture> others_of(const Measurement& measurement, uint32_t frame, const Picture& reference,
                                 std::span<const Picture> distorted) const {
    std::vector<Picture> others;
    const auto add_own = [&](std::span<const Picture> videos) {
      if (!measurement.reads.distorted()) return;
      if (measurement.videos.empty()) others.insert(others.end(), videos.begin(), videos.end());
      for (const int video : measurement.videos) others.push_back(videos[video]);
    };
    const auto add_earlier = [&](uint32_t age) {
      others.push_back(age == 0 ? reference : history_[age - 1].front());
      add_own(age == 0 ? distorted : std::span(history_[age - 1]).subspan(1));
    };
    add_own(distorted);
    if (measurement.reads.lag > 0) add_earlier(measurement.reads.lag);
    for (int age = 1; age <= measurement.reads.history; ++age) add_earlier(std::min<uint32_t>(age, frame));
    return others;
  }

  void remember(const Picture& reference, std::span<const Picture> distorted) {
    std::vector<Picture>& frame = history_.emplace_front(1, reference);
    if (keeps_pairs_) frame.insert(frame.end(), distorted.begin(), distorted.end());
    if (history_.size() > reach_) history_.pop_back();
  }

 private:
  const Plan::Steps& steps_;
  std::vector<const Measurement*> measurements_;
  int planes_ = 1;
  size_t reach_ = 0;
  bool keeps_pairs_ = false;
  // The newest frame comes first, and within a frame the reference comes first.
  std::deque<std::vector<Picture>> history_;
};

}  // namespace lockstep
