// Describes what a job is asked to do, independently of the front end.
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

// This version stands for whichever v1 model suits the videos.
constexpr std::string_view kAutomaticModel = "auto";

struct ModelRequest {
  // The version is empty if the model is given by its path.
  std::string version;
  std::string path;
  ModelSettings settings;
  // These options override the model's own, and are keyed by the metric's name.
  std::map<std::string, OptionMap, std::less<>> overloads;
  // If true, the user has named no model, so HDR video may get a different one.
  bool is_default = false;

  // Returns the model's name in the result line.
  const std::string& label() const { return version.empty() ? path : version; }
};

struct FeatureRequest {
  std::string metric;
  OptionMap options;
  // This names the flag that asked for the feature, unless that was --feature.
  std::string preset;
};

struct Settings {
  video::InputSettings input;
  std::vector<ModelRequest> models;
  std::vector<FeatureRequest> features;
  // These replace the colour tags of the reference and of the distorted videos, in that order.
  std::array<ColourSpace, 2> colours;
  bool predict = true;
  unsigned subsample = 1;
  // All cores are used if this is absent.
  std::optional<unsigned> threads;
  uint32_t cpumask = 0;

  // If set, the job is a chunk from this frame to `input.pause_at`, and yields sums instead of scores.
  std::optional<uint32_t> chunk_start;

  // `match_from` names another chunk of the same clip, and `known_matches` holds its match for each
  // rendition.
  std::string match_from;
  std::vector<std::optional<video::Match>> known_matches;
};

// Hooks are what a front end does for a job. All are called on the thread that calls the job, and may throw
// to end it.
struct Hooks {
  // This gets each note and warning once. Errors are thrown instead.
  WarningSink report = ignore_warning;

  // This chooses the device of the whole job. `feature_backend` is the back end that a feature's name asks
  // for, or empty.
  std::function<DeviceHandle(std::string_view feature_backend, const Features&, const Format&,
                             const Workload&, const WarningSink&)>
      select_device = [](const auto&... /*ignored*/) { return nullptr; };

  // This is true if the user has named the back end.
  bool backend_is_named = false;

  // This returns the other devices that should share the work with the first.
  std::function<std::vector<DeviceHandle>(const DeviceHandle&)> further_devices =
      [](const DeviceHandle& /*first*/) { return std::vector<DeviceHandle>(); };
  std::function<DeviceHandle(std::string_view backend)> open_backend = [](std::string_view backend) {
    return open_device(backend);
  };
};

}  // namespace lockstep::job
