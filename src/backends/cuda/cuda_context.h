// The driver's entry points, and a context to call them in: the Api of backends/streams.
#pragma once

#include <cuda.h>

#include <string_view>

#include "core/dialect.h"

namespace lockstep::cuda {

// cuda.h maps these names to the versions that it declares. Driver 535 must have each of those, and so must
// the stand-in of tests/devices.
#define LOCKSTEP_CUDA_FUNCTIONS(X)              \
  X(start, cuInit)                              \
  X(get_error_string, cuGetErrorString)         \
  X(get_version, cuDriverGetVersion)            \
  X(count_devices, cuDeviceGetCount)            \
  X(get_device, cuDeviceGet)                    \
  X(get_device_attribute, cuDeviceGetAttribute) \
  X(get_device_name, cuDeviceGetName)           \
  X(retain_context, cuDevicePrimaryCtxRetain)   \
  X(release_context, cuDevicePrimaryCtxRelease) \
  X(push_context, cuCtxPushCurrent)             \
  X(pop_context, cuCtxPopCurrent)               \
  X(get_current_device, cuCtxGetDevice)         \
  X(get_memory_info, cuMemGetInfo)              \
  X(allocate, cuMemAlloc)                       \
  X(free, cuMemFree)                            \
  X(allocate_pinned, cuMemHostAlloc)            \
  X(free_pinned, cuMemFreeHost)                 \
  X(copy, cuMemcpyAsync)                        \
  X(set_words, cuMemsetD32Async)                \
  X(load_module, cuModuleLoadData)              \
  X(unload_module, cuModuleUnload)              \
  X(get_function, cuModuleGetFunction)          \
  X(get_function_attribute, cuFuncGetAttribute) \
  X(launch, cuLaunchKernel)                     \
  X(create_stream, cuStreamCreate)              \
  X(destroy_stream, cuStreamDestroy)            \
  X(wait_for_stream, cuStreamSynchronize)       \
  X(follow_event, cuStreamWaitEvent)            \
  X(create_event, cuEventCreate)                \
  X(destroy_event, cuEventDestroy)              \
  X(record_event, cuEventRecord)                \
  X(wait_for_event, cuEventSynchronize)

struct Driver {
#define LOCKSTEP_DECLARE(member, name) \
  decltype(&::name) member = nullptr;  // NOLINT(bugprone-macro-parentheses)
  LOCKSTEP_CUDA_FUNCTIONS(LOCKSTEP_DECLARE)
#undef LOCKSTEP_DECLARE
};

class Context {
 public:
  using Result = CUresult;
  using Gpu = CUdevice;
  using Pointer = CUdeviceptr;
  using Module = CUmodule;
  using Function = CUfunction;
  using Stream = CUstream;
  using Event = CUevent;

  static constexpr const char* kBackend = "cuda";
  // Every GPU from compute capability 7.5 on has tensor cores.
  static constexpr bool kHasMatrixUnits = true;
  static constexpr auto kIsIntegrated = CU_DEVICE_ATTRIBUTE_INTEGRATED;
  static constexpr auto kLaunchBound = CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
  static constexpr unsigned kStreamNonBlocking = CU_STREAM_NON_BLOCKING;
  static constexpr unsigned kEventWithoutTiming = CU_EVENT_DISABLE_TIMING;
  static constexpr unsigned kEventBlocking = CU_EVENT_BLOCKING_SYNC;

  // Loads and starts the driver on first use.
  static const Driver& driver();
  static void check(Result result, std::string_view action);

  static Stream default_stream() { return CU_STREAM_LEGACY; }
  static Result copy(Address to, Address from, size_t bytes, Stream stream) {
    return driver().copy(to, from, bytes, stream);
  }
  static Result clear_words(Address first, size_t count, Stream stream) {
    return driver().set_words(first, 0, count, stream);
  }

  // Both constructors throw if the kernels cannot run on the device. This one retains the device's primary
  // context.
  explicit Context(CUdevice device);
  explicit Context(CUcontext borrowed);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  CUdevice device() const { return device_; }
  CUcontext handle() const { return context_; }

  // Makes the context current while it lives, since the caller's thread may have any context current, or
  // none.
  class Scope {
   public:
    explicit Scope(const Context& context)
        : pushed_(driver().push_context(context.context_) == CUDA_SUCCESS) {}
    ~Scope() {
      if (pushed_) driver().pop_context(nullptr);
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    // If pushing the context failed, the next call of the driver fails too and says why.
    bool pushed_;
  };

 private:
  CUdevice device_ = 0;
  CUcontext context_ = nullptr;
  bool retained_ = false;
};

int attribute(CUdevice device, CUdevice_attribute which);

}  // namespace lockstep::cuda
