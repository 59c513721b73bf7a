#include "backends/hip/hip_context.h"

#include <bit>

#include "core/fail.h"
#include "gpu/driver_library.h"

namespace lockstep::hip {
namespace {

Driver load_driver() {
  Driver functions;
#ifdef __HIP_PLATFORM_NVIDIA__
#define LOCKSTEP_BIND(member, name) functions.member = name;
#else
  const gpu::DriverLibrary library("hip", {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"},
                                   "install AMD's HIP runtime from ROCm 5.7 or later");
#define LOCKSTEP_BIND(member, name) library.bind(functions.member, #name);
#endif
  LOCKSTEP_HIP_FUNCTIONS(LOCKSTEP_BIND)
  if (const hipError_t result = functions.start(0); result != hipSuccess) {
    fail(std::errc::no_such_device,
         "hip: the runtime did not start: {}; it needs the amdgpu driver, access to /dev/kfd (the group "
         "render), and a ROCm release that knows the GPU. Or choose the back end vulkan",
         functions.get_error_string(result));
  }
  return functions;
}

}  // namespace

const Driver& Context::driver() {
  static const Driver functions = load_driver();
  return functions;
}

void Context::check(hipError_t result, std::string_view action) {
  if (result == hipSuccess) return;
  if (result == hipErrorNoBinaryForGpu || result == hipErrorInvalidImage) {
    fail(
        std::errc::no_such_device,
        "hip: could not {}: {}; this build has code only for {}. Choose the back end vulkan, or add the name "
        "that `rocminfo | grep gfx` prints to LOCKSTEP_HIP_ARCHITECTURES and build again",
        action, driver().get_error_string(result), LOCKSTEP_HIP_TARGETS);
  }
  fail(result == hipErrorOutOfMemory ? std::errc::not_enough_memory : std::errc::io_error,
       "hip: could not {}: {}", action, driver().get_error_string(result));
}

hipError_t Context::copy(Address to, Address from, size_t bytes, hipStream_t stream) {
  return driver().copy(std::bit_cast<void*>(to), std::bit_cast<void*>(from), bytes, hipMemcpyDefault, stream);
}

hipError_t Context::clear_words(Address first, size_t count, hipStream_t stream) {
  return driver().set_words(std::bit_cast<hipDeviceptr_t>(first), 0, count, stream);
}

// The device is set even if it is current: that is what gives a new thread its context. If it fails, the next
// call does too, and says why.
Context::Scope::Scope(const Context& context) {
  if (driver().get_current_device(&previous_) != hipSuccess || previous_ == context.device_) previous_ = -1;
  static_cast<void>(driver().set_current_device(context.device_));
}

Context::Scope::~Scope() {
  if (previous_ >= 0) static_cast<void>(driver().set_current_device(previous_));
}

}  // namespace lockstep::hip
