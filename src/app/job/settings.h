// What a job is asked to do, whichever front end asks.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/device.h"
#include "lockstep/features.h"
#include "lockstep/model.h"
#include "lockstep/option_map.h"
#include "video/match/match.h"
#include "video/read/settings.h"

namespace lockstep::job {

// The version that stands for the v1 model that suits the videos.
constexpr std::string_view kAutomaticModel = "auto";

struct ModelRequest {
  std::string version;  // empty if it is a file
  std::string path;
  ModelSettings settings;
  std::map<std::string, OptionMap, std::less<>> overloads;  // by metric
  bool is_default = false;  // nobody has named a model, so HDR video gets another

  // What the result line calls it.
  const std::string& label() const { return version.empty() ? path : version; }
};

struct FeatureRequest {
  std::string metric;
  OptionMap options;
  std::string preset;  // the flag that asked for it, if that was not --feature
};

struct Settings {
  video::InputSettings input;
  std::vector<ModelRequest> models;
  std::vector<FeatureRequest> features;
  std::array<ColourSpace, 2> colours;  // tags that replace the reference's and the others'
  bool predict = true;
  unsigned subsample = 1;
  std::optional<unsigned> threads;  // all cores if absent
  uint32_t cpumask = 0;

  // Makes the job a part of a clip, from this frame to input.pause_at: it gives sums, and no scores.
  std::optional<uint32_t> chunk_start;

  // A chunk of the same clip, whose matches a further chunk takes; and those matches, by rendition.
  std::string match_from;
  std::vector<std::optional<video::Match>> known_matches;
};

// What a front end does for a job. All are called on the job's own calling thread, and may throw to end it.
struct Hooks {
  // Gets each note and warning once. Errors are thrown.
  WarningSink report = ignore_warning;

  // The device of the whole job. `feature_backend` is one that a feature's name asks for, or empty.
  std::function<DeviceHandle(std::string_view feature_backend, const Features&, const Format&,
                             const Workload&, const WarningSink&)>
      select_device = [](const auto&... /*ignored*/) { return nullptr; };

  // Whether the user has named the back end.
  bool backend_is_named = false;

  // The others that should share the work of that device.
  std::function<std::vector<DeviceHandle>(const DeviceHandle&)> further_devices =
      [](const DeviceHandle& /*first*/) { return std::vector<DeviceHandle>(); };
  std::function<DeviceHandle(std::string_view backend)> open_backend = [](std::string_view backend) {
    return open_device(backend);
  };
};

}  // namespace lockstep::job
