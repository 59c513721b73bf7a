// The places where a job decodes and scores: GPUs with their decoders, or the CPU.
#pragma once

#include <memory>

#include "app/job/settings.h"
#include "lockstep/plan.h"
#include "video/pair/inputs.h"

namespace lockstep::job {

struct Unit {
  DeviceHandle device;                                      // Null for the CPU.
  std::shared_ptr<const video::HardwareDecoders> decoders;  // Null unless some video may use them.
};

// Decoders that would pass over damage are used only if the user has asked for them, or has named their back
// end. With Vulkan's decoders, the unit has their device in place of the given one.
Unit open_unit(const DeviceHandle& device, video::Inputs& inputs, bool backend_is_named,
               const WarningSink& report);

// The plan must be for that unit.
video::Destination destination_on(const Unit& unit, const Plan& plan, const Settings& settings);

}  // namespace lockstep::job
