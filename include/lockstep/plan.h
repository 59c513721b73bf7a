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
  // Every metric that does not name a back end runs on this device.
  DeviceHandle device;
  // This many distorted videos are scored against the one reference.
  int distorted = 1;
  // Only frames whose index is a multiple of this are scored. 0 means 1.
  unsigned subsample = 1;
  // As in libvmaf, each set bit forbids an instruction set.
  uint64_t cpumask = 0;
  WarningSink warn = ignore_warning;

  // These two lists are read only for a model with a conversion_target. Each is empty or has one entry for
  // each video. `colours` begins with the reference's.
  std::vector<ColourSpace> colours;
  // If this list is empty, the distorted videos have the reference's format.
  std::vector<Format> distorted_formats;

  // Opens a back end that a metric names, unless `device` belongs to it.
  std::function<DeviceHandle(std::string_view)> open_backend = [](std::string_view backend) {
    return open_device(backend);
  };
};

/// Says where a metric runs: for example "vif" on the back end "cpu" and the unit "AVX2", or on "cuda" and
/// "NVIDIA H100".
struct Placement {
  std::string metric;
  std::string backend;
  std::string unit;
};

class Plan {
 public:
  // Throws an Error that names the metric if one cannot score this format.
  Plan(const Features& features, const Format& format, const PlanSettings& settings = {});

  // Returns the format of the reference pictures that a Scorer takes.
  const Format& format() const;

  // Returns the format that the metrics see. It can differ from format() if a model has a conversion_target.
  const Format& scored_format() const;

  // Returns how many planes the metrics read. If it is 1, pictures may leave chroma out.
  int planes() const;

  // Returns how many earlier frames must be pushed before a frame can be measured.
  int lead_in() const;

  const std::vector<Placement>& placements() const;

  struct Steps;
  explicit Plan(std::shared_ptr<const Steps> steps) : steps_(std::move(steps)) {}
  const Steps& steps() const { return *steps_; }

 private:
  std::shared_ptr<const Steps> steps_;
};

}  // namespace lockstep
