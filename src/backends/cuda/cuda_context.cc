#include "backends/cuda/cuda_context.h"

#include "core/fail.h"
#include "gpu/driver_library.h"

namespace lockstep::cuda {
namespace {

const char* describe(const Driver& functions, CUresult result) {
  const char* text = nullptr;
  functions.get_error_string(result, &text);
  return text != nullptr ? text : "unknown error";
}

Driver load_driver() {
  const gpu::DriverLibrary library("cuda", "libcuda.so.1", "install NVIDIA's driver");
  Driver functions;
#define LOCKSTEP_QUOTE(name) #name
#define LOCKSTEP_BIND(member, name) library.bind(functions.member, LOCKSTEP_QUOTE(name));
  LOCKSTEP_CUDA_FUNCTIONS(LOCKSTEP_BIND)
  if (const CUresult result = functions.start(0); result != CUDA_SUCCESS) {
    fail(std::errc::no_such_device, "cuda: the driver did not start: {}", describe(functions, result));
  }
  return functions;
}

}  // namespace

const Driver& Context::driver() {
  static const Driver functions = load_driver();
  return functions;
}

void Context::check(CUresult result, std::string_view action) {
  if (result == CUDA_SUCCESS) return;
  fail(result == CUDA_ERROR_OUT_OF_MEMORY ? std::errc::not_enough_memory : std::errc::io_error,
       "cuda: could not {}: {}", action, describe(driver(), result));
}

Context::Context(CUdevice device) : device_(device), retained_(true) {
  check(driver().retain_context(&context_, device), "make a context");
}

Context::Context(CUcontext borrowed) : context_(borrowed) {
  check(driver().push_context(borrowed), "use the caller's context");
  const CUresult result = driver().get_current_device(&device_);
  driver().pop_context(nullptr);
  check(result, "find the device of the caller's context");
}

Context::~Context() {
  if (retained_) driver().release_context(device_);
}

}  // namespace lockstep::cuda
