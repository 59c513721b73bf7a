// The border between the library and the SYCL plug-in, which another compiler builds. Only plain data and C
// functions cross it. Any change needs a new kInterfaceVersion.
#pragma once

#include <cstddef>
#include <cstdint>

namespace lockstep::sycl_plugin {

inline constexpr uint32_t kInterfaceVersion = 1;

struct Device;
struct Kernel;
// A queue runs its commands in order.
struct Queue;

enum class Kind : int32_t { kDiscrete, kIntegrated, kSoftware };

struct Description {
  char name[256];
  Kind kind;
};

// A Failure is null on success. Otherwise it is the cause, and is valid until this thread's next call.
using Failure = const char*;

struct Interface {
  // GPUs come first.
  Failure (*count_devices)(int32_t* count);
  Failure (*describe)(int32_t index, Description* description);

  // Close a device only after releasing everything that was made on it.
  Failure (*open)(int32_t index, Device** device);
  void (*close)(Device* device);

  // Sets `memory` to null if there is not enough memory.
  Failure (*allocate)(Device* device, size_t bytes, bool on_host, void** memory);
  void (*release)(Device* device, void* memory);

  // Sets `memory` to null if the driver cannot import DMA-BUFs. The caller keeps the descriptor.
  Failure (*import_dma_buf)(Device* device, int descriptor, size_t bytes, void** memory);
  void (*release_dma_buf)(Device* device, void* memory);

  // `image` is a SYCLBIN file. The device owns the kernel. One thread at a time may load.
  Failure (*load)(Device* device, const void* image, size_t bytes, const Kernel** kernel);

  Failure (*make_queue)(Device* device, bool timed, Queue** queue);
  // Destroying a queue waits for its commands.
  void (*destroy_queue)(Queue* queue);

  Failure (*copy)(Queue* queue, void* to, const void* from, size_t bytes);
  Failure (*clear)(Queue* queue, void* memory, size_t bytes);
  Failure (*launch)(Queue* queue, const Kernel* kernel, int32_t groups_x, int32_t groups_y,
                    const void* params, size_t params_bytes);

  // Holds later commands back until those that `other` has now are done.
  Failure (*follow)(Queue* queue, Queue* other);

  // A timed queue writes the duration of each launch since the last wait.
  Failure (*wait)(Queue* queue, uint64_t* nanoseconds);
};

}  // namespace lockstep::sycl_plugin

// This is the plug-in's only export. It returns null if the plug-in was built for another version.
extern "C" __attribute__((visibility("default"))) const lockstep::sycl_plugin::Interface*
lockstep_sycl_plugin(uint32_t version);
