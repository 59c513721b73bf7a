// A unit is a place where a job decodes and scores: a GPU with its decoders, or the CPU.
#pragma once

#include <memory>

#include "app/job/settings.h"
#include "lockstep/plan.h"
#include "video/pair/inputs.h"

namespace lockstep::job {

struct Unit {
  // The device is null for the CPU.
  DeviceHandle device;
  // The decoders are null unless some video may use them.
  std::shared_ptr<const video::HardwareDecoders> decoders;
};

// Decoders that do not report damage are used only if the user has asked for them or has named their back
// end. With Vulkan's decoders, the unit takes their device in place of the given one.
Unit open_unit(const DeviceHandle& device, video::Inputs& inputs, bool backend_is_named,
               const WarningSink& report);

// Returns where frames must be delivered for `plan`, which must have been made for `unit`.
video::Destination destination_on(const Unit& unit, const Plan& plan, const Settings& settings);

}  // namespace lockstep::job
