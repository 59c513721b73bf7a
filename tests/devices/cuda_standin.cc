// A libcuda.so.1 whose GPUs have memory but run no kernel, so their scores are wrong. It exports only names
// that driver 535 has, and does without cuda.h, which would change them to those of the toolkit.
//
//   STANDIN_CUDA_CAPABILITY   of its one GPU, on PCI bus 0x3b, as 61 for 6.1; without it there is no GPU
//   STANDIN_CUDA_INTEGRATED   1 if that GPU is integrated
//   STANDIN_CUDA_VERSION      that the driver reports, as 12020
//   STANDIN_CUDA_LOAD_RESULT  of loading a module
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

int setting(const char* name, int fallback) {
  const char* text = std::getenv(name);
  return text != nullptr ? static_cast<int>(std::strtol(text, nullptr, 10)) : fallback;
}

int capability() { return setting("STANDIN_CUDA_CAPABILITY", 0); }

template <class Value>
int give(Value* place, Value value) {
  *place = value;
  return 0;
}

int give_handle(void** place) {
  static int object;
  return give<void*>(place, &object);
}

int give_memory(void** place, size_t bytes) { return give(place, std::calloc(bytes, 1)); }

int take_memory(void* memory) {
  std::free(memory);
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are the driver's.
extern "C" {

int cuDriverGetVersion(int* version) { return give(version, setting("STANDIN_CUDA_VERSION", 99000)); }
int cuGetErrorString(int /*result*/, const char** text) { return give(text, "the stand-in refuses"); }
int cuDeviceGetCount(int* count) { return give(count, capability() != 0 ? 1 : 0); }
int cuDeviceGet(int* device, int index) { return give(device, index); }
int cuCtxGetDevice(int* device) { return give(device, 0); }

int cuDeviceGetName(char* name, int size, int /*device*/) {
  std::snprintf(name, size, "Stand-in GPU");
  return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  constexpr int kIntegrated = 18;
  constexpr int kPciBus = 33;
  constexpr int kMajor = 75;
  constexpr int kMinor = 76;
  switch (attribute) {
    case kIntegrated: return give(value, setting("STANDIN_CUDA_INTEGRATED", 0));
    case kPciBus: return give(value, 0x3b);
    case kMajor: return give(value, capability() / 10);
    case kMinor: return give(value, capability() % 10);
    default: return give(value, 0);
  }
}

int cuMemAlloc_v2(void** memory, size_t bytes) { return give_memory(memory, bytes); }
int cuMemHostAlloc(void** memory, size_t bytes, unsigned /*flags*/) { return give_memory(memory, bytes); }
int cuMemFree_v2(void* memory) { return take_memory(memory); }
int cuMemFreeHost(void* memory) { return take_memory(memory); }

int cuMemcpyAsync(void* to, const void* from, size_t bytes, void* /*stream*/) {
  std::memcpy(to, from, bytes);
  return 0;
}

int cuModuleLoadData(void** module, const void* /*image*/) {
  give_handle(module);
  return setting("STANDIN_CUDA_LOAD_RESULT", 0);
}

int cuFuncGetAttribute(int* value, int /*attribute*/, void* /*function*/) { return give(value, 256); }
int cuDevicePrimaryCtxRetain(void** context, int /*device*/) { return give_handle(context); }
int cuModuleGetFunction(void** function, void* /*module*/, const char* /*name*/) {
  return give_handle(function);
}
int cuStreamCreate(void** stream, unsigned /*flags*/) { return give_handle(stream); }
int cuEventCreate(void** event, unsigned /*flags*/) { return give_handle(event); }

// In the C calling convention, a function may ignore its arguments.
int cuInit() { return 0; }
int cuDevicePrimaryCtxRelease_v2() { return 0; }
int cuCtxPushCurrent_v2() { return 0; }
int cuCtxPopCurrent_v2() { return 0; }
int cuMemGetInfo_v2() { return 0; }
int cuMemsetD32Async() { return 0; }
int cuModuleUnload() { return 0; }
int cuLaunchKernel() { return 0; }
int cuStreamDestroy_v2() { return 0; }
int cuStreamSynchronize() { return 0; }
int cuStreamWaitEvent() { return 0; }
int cuEventDestroy_v2() { return 0; }
int cuEventRecord() { return 0; }
int cuEventSynchronize() { return 0; }
}
// NOLINTEND(readability-identifier-naming)
