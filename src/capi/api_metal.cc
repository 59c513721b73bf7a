// Implements libvmaf/libvmaf_metal.h.
#include <bit>
#include <utility>

#include "backends/metal/metal_backend.h"
#include "capi/gpu_state.h"
#include "capi/picture_structs.h"
#include "capi/surface_import.h"
#include "engine/devices.h"
#include "libvmaf/libvmaf_metal.h"

using namespace lockstep;
using namespace lockstep::capi;

struct VmafMetalState {
  explicit VmafMetalState(DeviceHandle device)
      : surfaces(std::make_shared<SurfaceImport>(std::move(device))) {}

  std::shared_ptr<SurfaceImport> surfaces;
};

namespace {

#ifdef LOCKSTEP_HAS_METAL
constexpr bool kHasMetal = true;
#else
constexpr bool kHasMetal = false;
#endif

VmafMetalState& checked(VmafMetalState* state) {
  require_built("metal");
  return *required(state, "the state");
}

}  // namespace

int vmaf_metal_available() { return is_built("metal") ? 1 : 0; }

int vmaf_metal_list_devices() { return print_devices(__func__, "metal"); }

int vmaf_metal_state_init(VmafMetalState** state, VmafMetalConfiguration cfg) {
  return guarded(__func__, [&] {
    *required(state, "the state's address") = nullptr;
    *state = new VmafMetalState(open_configured("metal", cfg.device_index, cfg.flags));
  });
}

int vmaf_metal_state_init_external(VmafMetalState** state, VmafMetalExternalHandles handles) {
  return guarded(__func__, [&] {
    *required(state, "the state's address") = nullptr;
    require_built("metal");
    if constexpr (kHasMetal) {
      *state = new VmafMetalState(metal::open_external(std::bit_cast<void*>(handles.device),
                                                       std::bit_cast<void*>(handles.command_queue)));
    }
  });
}

int vmaf_metal_import_state(VmafContext* vmaf, VmafMetalState* state) {
  return guarded(__func__, vmaf, [&](Context& context) {
    const std::shared_ptr<SurfaceImport>& surfaces = checked(state).surfaces;
    context.attach(surfaces->device(), surfaces);
  });
}

void vmaf_metal_state_free(VmafMetalState** state) {
  if (state != nullptr) delete std::exchange(*state, nullptr);
}

int vmaf_metal_picture_import(VmafMetalState* state, uintptr_t iosurface, unsigned plane, unsigned w,
                              unsigned h, unsigned bpc, int is_ref, unsigned index) {
  return guarded(__func__, [&] {
    checked(state);
    if constexpr (kHasMetal) {
      const Format format = to_format(VMAF_PIX_FMT_YUV420P, bpc, w, h);
      metal::with_surface(*state->surfaces->device(),
                          required(std::bit_cast<void*>(iosurface), "the surface"),
                          [&](const metal::Surface& surface) {
                            state->surfaces->import(surface, plane, format, is_ref != 0, index);
                          });
    }
  });
}

int vmaf_metal_wait_compute(VmafMetalState* state) {
  // There is nothing to wait for, since each import waits for its own copy.
  return guarded(__func__, [&] { checked(state); });
}

int vmaf_metal_read_imported_pictures(VmafContext* vmaf, unsigned index) {
  return guarded(__func__, vmaf, [&](Context& context) {
    require_built("metal");
    context.link<std::shared_ptr<SurfaceImport>>("Metal")->read(context, index);
  });
}
