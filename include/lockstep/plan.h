// What to compute for one format, and where. Immutable and cheap to copy; one plan may serve many Scorers.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lockstep/device.h"
#include "lockstep/error.h"
#include "lockstep/features.h"
#include "lockstep/format.h"

namespace lockstep {

struct PlanSettings {
  DeviceHandle device;     // takes every metric that names no back end
  int distorted = 1;       // videos scored against the one reference
  unsigned subsample = 1;  // only frames whose index is a multiple of this are scored; 0 means 1
  uint64_t cpumask = 0;    // libvmaf's: set bits forbid instruction sets
  WarningSink warn = ignore_warning;

  // Only for a model with a conversion_target. If given, each has one entry a video.
  std::vector<ColourSpace> colours;       // the reference's first
  std::vector<Format> distorted_formats;  // where they are not the reference's

  // Opens a back end that a metric names, unless `device` belongs to it.
  std::function<DeviceHandle(std::string_view)> open_backend = [](std::string_view backend) {
    return open_device(backend);
  };
};

struct Placement {
  std::string metric;   // "vif"
  std::string backend;  // "cpu", "cuda"
  std::string unit;     // "AVX2", "NVIDIA H100"
};

class Plan {
 public:
  // Throws an Error that names the metric if one cannot score this format.
  Plan(const Features& features, const Format& format, const PlanSettings& settings = {});

  // Of the reference pictures that a Scorer takes.
  const Format& format() const;

  // What the metrics see. It differs if a model has a conversion_target.
  const Format& scored_format() const;

  // 1 if only luma is read; pictures may then leave chroma out.
  int planes() const;

  // How many earlier frames the sums of a frame depend on.
  int lead_in() const;

  // Where each metric runs.
  const std::vector<Placement>& placements() const;

  struct Steps;
  explicit Plan(std::shared_ptr<const Steps> steps) : steps_(std::move(steps)) {}
  const Steps& steps() const { return *steps_; }

 private:
  std::shared_ptr<const Steps> steps_;
};

}  // namespace lockstep
