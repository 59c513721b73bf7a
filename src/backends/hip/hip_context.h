// The runtime's entry points, and a device to call them on: the Api of backends/streams.
#pragma once

#include <hip/hip_runtime_api.h>

#include <string_view>

#include "core/dialect.h"

namespace lockstep::hip {

// None of these functions takes a struct, and none has changed from ROCm 5 to 7.
#define LOCKSTEP_HIP_FUNCTIONS(X)                \
  X(start, hipInit)                              \
  X(get_error_string, hipGetErrorString)         \
  X(count_devices, hipGetDeviceCount)            \
  X(get_device, hipDeviceGet)                    \
  X(get_device_attribute, hipDeviceGetAttribute) \
  X(get_device_name, hipDeviceGetName)           \
  X(get_current_device, hipGetDevice)            \
  X(set_current_device, hipSetDevice)            \
  X(allocate, hipMalloc)                         \
  X(free, hipFree)                               \
  X(allocate_pinned, hipHostMalloc)              \
  X(free_pinned, hipHostFree)                    \
  X(copy, hipMemcpyAsync)                        \
  X(set_words, hipMemsetD32Async)                \
  X(load_module, hipModuleLoadData)              \
  X(unload_module, hipModuleUnload)              \
  X(get_function, hipModuleGetFunction)          \
  X(get_function_attribute, hipFuncGetAttribute) \
  X(launch, hipModuleLaunchKernel)               \
  X(create_stream, hipStreamCreateWithFlags)     \
  X(destroy_stream, hipStreamDestroy)            \
  X(wait_for_stream, hipStreamSynchronize)       \
  X(follow_event, hipStreamWaitEvent)            \
  X(create_event, hipEventCreateWithFlags)       \
  X(destroy_event, hipEventDestroy)              \
  X(record_event, hipEventRecord)                \
  X(wait_for_event, hipEventSynchronize)

struct Driver {
#define LOCKSTEP_DECLARE(member, name) \
  decltype(&::name) member = nullptr;  // NOLINT(bugprone-macro-parentheses)
  LOCKSTEP_HIP_FUNCTIONS(LOCKSTEP_DECLARE)
#undef LOCKSTEP_DECLARE
};

class Context {
 public:
  using Result = hipError_t;
  using Gpu = hipDevice_t;
  using Pointer = void*;
  using Module = hipModule_t;
  using Function = hipFunction_t;
  using Stream = hipStream_t;
  using Event = hipEvent_t;

  static constexpr const char* kBackend = "hip";
  static constexpr bool kHasMatrixUnits = false;
  static constexpr auto kIsIntegrated = hipDeviceAttributeIntegrated;
  static constexpr auto kLaunchBound = HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
  static constexpr unsigned kStreamNonBlocking = hipStreamNonBlocking;
  static constexpr unsigned kEventWithoutTiming = hipEventDisableTiming;
  static constexpr unsigned kEventBlocking = hipEventBlockingSync;

  // Loads and starts the runtime on first use.
  static const Driver& driver();
  static void check(Result result, std::string_view action);

  static Stream default_stream() { return nullptr; }
  static Result copy(Address to, Address from, size_t bytes, Stream stream);
  static Result clear_words(Address first, size_t count, Stream stream);

  explicit Context(Gpu device) : device_(device) {}

  Gpu device() const { return device_; }

  // Makes the device current for this thread, and restores the caller's device afterwards.
  class Scope {
   public:
    explicit Scope(const Context& context);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    // This is negative if there is no device to restore.
    int previous_ = -1;
  };

 private:
  Gpu device_;
};

}  // namespace lockstep::hip
