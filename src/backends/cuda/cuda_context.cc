#include "backends/cuda/cuda_context.h"

#include "core/fail.h"
#include "gpu/driver_library.h"

namespace lockstep::cuda {
namespace {

const char* describe(const Driver& functions, CUresult result) {
  const char* text = nullptr;
  functions.cuGetErrorString(result, &text);
  return text != nullptr ? text : "unknown error";
}

Driver load_driver() {
  const gpu::DriverLibrary library("cuda", "libcuda.so.1", "install NVIDIA's driver");
  Driver functions;
#define LOCKSTEP_QUOTE(name) #name
#define LOCKSTEP_BIND(name) library.bind(functions.name, LOCKSTEP_QUOTE(name));
  LOCKSTEP_CUDA_FUNCTIONS(LOCKSTEP_BIND)
  if (const CUresult result = functions.cuInit(0); result != CUDA_SUCCESS) {
    fail(std::errc::no_such_device, "cuda: the driver did not start: {}", describe(functions, result));
  }
  return functions;
}

}  // namespace

const Driver& driver() {
  static const Driver functions = load_driver();
  return functions;
}

void check(CUresult result, std::string_view action) {
  if (result == CUDA_SUCCESS) return;
  fail(result == CUDA_ERROR_OUT_OF_MEMORY ? std::errc::not_enough_memory : std::errc::io_error,
       "cuda: could not {}: {}", action, describe(driver(), result));
}

Context::Context(CUdevice device) : device_(device), retained_(true) {
  check(driver().cuDevicePrimaryCtxRetain(&context_, device), "make a context");
}

Context::Context(CUcontext borrowed) : context_(borrowed) {
  check(driver().cuCtxPushCurrent(borrowed), "use the caller's context");
  const CUresult result = driver().cuCtxGetDevice(&device_);
  driver().cuCtxPopCurrent(nullptr);
  check(result, "find the device of the caller's context");
}

Context::~Context() {
  if (retained_) driver().cuDevicePrimaryCtxRelease(device_);
}

Owned<CUstream> make_stream(const Context& context) {
  const Context::Scope scope(context);
  CUstream stream = nullptr;
  check(driver().cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING), "make a stream");
  return {stream, {&context, driver().cuStreamDestroy}};
}

Owned<CUevent> make_event(const Context& context, unsigned flags) {
  const Context::Scope scope(context);
  CUevent event = nullptr;
  check(driver().cuEventCreate(&event, CU_EVENT_DISABLE_TIMING | flags), "make an event");
  return {event, {&context, driver().cuEventDestroy}};
}

}  // namespace lockstep::cuda
