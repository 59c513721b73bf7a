// Parses the values of --model and --feature. A mistake in one is a UsageError.
#pragma once

#include <string_view>

#include "app/job/settings.h"

namespace lockstep::options {

using job::FeatureRequest;
using job::ModelRequest;

// Takes text such as "mine.json" or "version=vmaf_v0.6.1:name=phone:enable_transform:vif.egl=1".
ModelRequest parse_model(std::string_view text);

// Takes text such as "adm", "adm=egl=1:debug=true" or "adm:egl=1".
FeatureRequest parse_feature(std::string_view text);

}  // namespace lockstep::options
