// The share of a plan that runs on one unit, and the earlier reference pictures that it still needs.
#pragma once

#include <algorithm>
#include <deque>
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
      if (measurement.pass->reads().chroma) planes_ = steps.planes;
    }
  }

  const std::vector<const Measurement*>& measurements() const { return measurements_; }
  int planes() const { return planes_; }

  bool reads_distorted(uint32_t frame) const {
    return std::ranges::any_of(measurements_, [&](auto* m) { return m->lag == 0 && steps_.runs(*m, frame); });
  }
  bool reads_reference(uint32_t frame) const { return max_lag_ > 0 || reads_distorted(frame); }

  const Picture& earlier_reference(int lag) const { return history_[lag - 1]; }
  void remember(const Picture& reference) {
    history_.push_front(reference);
    if (history_.size() > max_lag_) history_.pop_back();
  }

 private:
  const Plan::Steps& steps_;
  std::vector<const Measurement*> measurements_;
  int planes_ = 1;
  size_t max_lag_ = 0;
  std::deque<Picture> history_;
};

}  // namespace lockstep
