// Implements libvmaf/libvmaf_hip.h.
#include <utility>

#include "capi/context.h"
#include "capi/gpu_state.h"
#include "engine/devices.h"
#include "libvmaf/libvmaf_hip.h"

using namespace lockstep;
using namespace lockstep::capi;

struct VmafHipState {
  DeviceHandle device;
};

int vmaf_hip_available() { return is_built("hip") ? 1 : 0; }

int vmaf_hip_list_devices() { return print_devices(__func__, "hip"); }

int vmaf_hip_state_init(VmafHipState** state, VmafHipConfiguration cfg) {
  return guarded(__func__, [&] {
    *required(state, "the state's address") = nullptr;
    *state = new VmafHipState{open_configured("hip", cfg.device_index, cfg.flags)};
  });
}

int vmaf_hip_import_state(VmafContext* vmaf, VmafHipState* state) {
  return guarded(__func__, vmaf, [&](Context& context) {
    require_built("hip");
    context.attach(required(state, "the state")->device);
  });
}

void vmaf_hip_state_free(VmafHipState** state) {
  if (state != nullptr) delete std::exchange(*state, nullptr);
}
