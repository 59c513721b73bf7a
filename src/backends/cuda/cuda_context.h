// The driver's entry points, and a context to call them in.
#pragma once

#include <cuda.h>

#include <memory>
#include <string_view>
#include <type_traits>

namespace lockstep::cuda {

// cuda.h maps these names to the versions that it declares.
#define LOCKSTEP_CUDA_FUNCTIONS(X) \
  X(cuCtxGetDevice)                \
  X(cuCtxPopCurrent)               \
  X(cuCtxPushCurrent)              \
  X(cuDeviceGet)                   \
  X(cuDeviceGetAttribute)          \
  X(cuDeviceGetCount)              \
  X(cuDeviceGetName)               \
  X(cuDevicePrimaryCtxRelease)     \
  X(cuDevicePrimaryCtxRetain)      \
  X(cuEventCreate)                 \
  X(cuEventDestroy)                \
  X(cuEventRecord)                 \
  X(cuEventSynchronize)            \
  X(cuFuncGetAttribute)            \
  X(cuGetErrorString)              \
  X(cuInit)                        \
  X(cuLaunchKernel)                \
  X(cuMemAlloc)                    \
  X(cuMemFree)                     \
  X(cuMemFreeHost)                 \
  X(cuMemHostAlloc)                \
  X(cuMemcpyAsync)                 \
  X(cuMemsetD32Async)              \
  X(cuModuleGetFunction)           \
  X(cuModuleLoadData)              \
  X(cuModuleUnload)                \
  X(cuStreamCreate)                \
  X(cuStreamDestroy)               \
  X(cuStreamSynchronize)           \
  X(cuStreamWaitEvent)

struct Driver {
#define LOCKSTEP_DECLARE(name) decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
  LOCKSTEP_CUDA_FUNCTIONS(LOCKSTEP_DECLARE)
#undef LOCKSTEP_DECLARE
};

// Loads and starts the driver on first use.
const Driver& driver();

void check(CUresult result, std::string_view action);

class Context {
 public:
  explicit Context(CUdevice device);  // retains the primary context
  explicit Context(CUcontext borrowed);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  CUdevice device() const { return device_; }

  // The caller's thread may have any context current, or none.
  class Scope {
   public:
    explicit Scope(const Context& context)
        : pushed_(driver().cuCtxPushCurrent(context.context_) == CUDA_SUCCESS) {}
    ~Scope() {
      if (pushed_) driver().cuCtxPopCurrent(nullptr);
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    bool pushed_;  // if not, the next call fails and says why
  };

 private:
  CUdevice device_ = 0;
  CUcontext context_ = nullptr;
  bool retained_ = false;
};

// Destroys a driver object within its context.
template <class Handle>
struct Destroy {
  const Context* context = nullptr;
  CUresult (*destroy)(Handle) = nullptr;

  void operator()(Handle handle) const {
    const Context::Scope scope(*context);
    destroy(handle);
  }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy<Handle>>;

// It does not wait for the default stream by itself.
Owned<CUstream> make_stream(const Context& context);
Owned<CUevent> make_event(const Context& context, unsigned flags = 0);

}  // namespace lockstep::cuda
