// What the C API's opaque models and dictionaries are.
#pragma once

#include "libvmaf/model.h"
#include "lockstep/model.h"
#include "lockstep/option_map.h"

struct VmafFeatureDictionary {
  lockstep::OptionMap options;
};

struct VmafModel {
  // This model never has members.
  lockstep::Model model;
};

struct VmafModelCollection {
  lockstep::Model model;
};
