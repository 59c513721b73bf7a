// The values of --model and --feature.
#pragma once

#include <string_view>

#include "app/job/settings.h"

namespace lockstep::options {

using job::FeatureRequest;
using job::ModelRequest;

// Such as "mine.json" or "version=vmaf_v0.6.1:name=phone:enable_transform:vif.egl=1". Throws a UsageError.
ModelRequest parse_model(std::string_view text);

// Such as "adm", "adm=egl=1:debug=true" or "adm:egl=1". Throws a UsageError.
FeatureRequest parse_feature(std::string_view text);

}  // namespace lockstep::options
