// The values of --model and --feature.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "lockstep/error.h"
#include "lockstep/model.h"
#include "lockstep/option_map.h"

namespace lockstep::cli {

struct ModelRequest {
  std::string version;  // wins over the path
  std::string path;
  ModelSettings settings;
  std::map<std::string, OptionMap, std::less<>> overloads;  // by metric

  // What the result line calls it.
  const std::string& label() const { return version.empty() ? path : version; }
};

struct FeatureRequest {
  std::string metric;
  OptionMap options;
  std::string preset;  // the flag that asked for it, if that was not --feature
};

// Such as "version=vmaf_v0.6.1:name=phone:enable_transform:vif.egl=1". Throws a UsageError.
ModelRequest parse_model(std::string_view text, const WarningSink& warn = ignore_warning);

// Such as "adm", "adm=egl=1:debug=true" or "adm:egl=1". Throws a UsageError.
FeatureRequest parse_feature(std::string_view text);

}  // namespace lockstep::cli
