// The plug-in: all that calls the SYCL runtime. DPC++ compiles it. It holds no kernel.
#include "backends/sycl/plugin.h"

#include <level_zero/ze_api.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <stdexcept>
#include <string>
#include <sycl/ext/oneapi/backend/level_zero.hpp>
#include <sycl/sycl.hpp>
#include <vector>

#include "core/os/shared_library.h"

namespace lockstep::sycl_plugin {

namespace experimental = sycl::ext::oneapi::experimental;

struct Kernel {
  sycl::kernel kernel;
  size_t group_size;
};

struct Device {
  sycl::device device;
  sycl::context context;
  std::deque<Kernel> kernels;
};

struct Queue {
  sycl::queue queue;
  bool timed;
  std::vector<sycl::event> launches;

  // Threads share the queue of uploads. If one submits to it while another takes its barrier, DPC++ 2025.3
  // hands out an event that is not valid.
  std::mutex shared_use;
};

namespace {

constexpr sycl::backend kLevelZero = sycl::backend::ext_oneapi_level_zero;

// Wraps a function that throws, so that it returns a Failure instead.
template <auto Function, class... Arguments>
Failure guarded(Arguments... arguments) noexcept {
  thread_local std::string cause;
  try {
    Function(arguments...);
    return nullptr;
  } catch (const std::exception& error) {
    cause = error.what();
    return cause.c_str();
  }
}

// Wraps a clean-up function, whose failures have nobody to be reported to.
template <auto Function, class... Arguments>
void quietly(Arguments... arguments) noexcept {
  guarded<Function>(arguments...);
}

// Our kernels are SPIR-V, which only Level Zero and OpenCL take. A GPU that both offer is listed once.
std::vector<sycl::device> find_devices() {
  const auto matching = [](sycl::info::device_type type, sycl::backend backend) {
    std::vector<sycl::device> devices = sycl::device::get_devices(type);
    std::erase_if(devices, [&](const sycl::device& device) {
      return device.get_backend() != backend || !device.has(sycl::aspect::usm_device_allocations) ||
             !device.has(sycl::aspect::usm_host_allocations);
    });
    return devices;
  };
  std::vector<sycl::device> devices = matching(sycl::info::device_type::gpu, kLevelZero);
  if (devices.empty()) devices = matching(sycl::info::device_type::gpu, sycl::backend::opencl);
  std::ranges::copy(matching(sycl::info::device_type::cpu, sycl::backend::opencl),
                    std::back_inserter(devices));
  return devices;
}

void count_devices(int32_t* count) { *count = static_cast<int32_t>(find_devices().size()); }

void describe(int32_t index, Description* description) {
  const sycl::device device = find_devices().at(index);
  *description = {};
  std::string name = device.get_info<sycl::info::device::name>();
  name.erase(name.find_last_not_of(' ') + 1);
  name.copy(description->name, sizeof description->name - 1);
  if (!device.is_gpu()) {
    description->kind = Kind::kSoftware;
  } else if (device.get_info<sycl::info::device::host_unified_memory>()) {
    description->kind = Kind::kIntegrated;
  }
}

// Without a handler, an asynchronous error ends the process. With this one the next wait throws it.
void rethrow_first(const sycl::exception_list& errors) {
  if (errors.size() > 0) std::rethrow_exception(*errors.begin());
}

// The device is opened in the default context, so that a client's own queue can fill our memory.
void open(int32_t index, Device** opened) {
  const sycl::device device = find_devices().at(index);
  *opened = new Device{device, sycl::queue(device).get_context(), {}};
}

void close(Device* device) { delete device; }

void allocate(Device* device, size_t bytes, bool on_host, void** memory) {
  constexpr size_t kAlignment = 64;
  *memory = sycl::aligned_alloc(kAlignment, bytes, device->device, device->context,
                                on_host ? sycl::usm::alloc::host : sycl::usm::alloc::device);
}

void release(Device* device, void* memory) { sycl::free(memory, device->context); }

// A Level Zero device proves that the runtime has loaded this library.
template <class Function>
Function* level_zero_function(const char* name) {
  static const os::SharedLibrary library("libze_loader.so.1");
  void* function = library ? library.symbol(name) : nullptr;
  if (function == nullptr) throw std::runtime_error(std::string("Level Zero has no ") + name);
  return reinterpret_cast<Function*>(function);
}

#define LEVEL_ZERO(name) level_zero_function<decltype(name)>(#name)

void import_dma_buf(Device* device, int descriptor, size_t bytes, void** memory) {
  *memory = nullptr;
  if (device->device.get_backend() != kLevelZero) return;
  ze_device_handle_t native = sycl::get_native<kLevelZero>(device->device);
  ze_device_external_memory_properties_t offered{.stype =
                                                     ZE_STRUCTURE_TYPE_DEVICE_EXTERNAL_MEMORY_PROPERTIES};
  if (LEVEL_ZERO(zeDeviceGetExternalMemoryProperties)(native, &offered) != ZE_RESULT_SUCCESS ||
      (offered.memoryAllocationImportTypes & ZE_EXTERNAL_MEMORY_TYPE_FLAG_DMA_BUF) == 0) {
    return;
  }
  const ze_external_memory_import_fd_t source{.stype = ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMPORT_FD,
                                              .flags = ZE_EXTERNAL_MEMORY_TYPE_FLAG_DMA_BUF,
                                              .fd = descriptor};
  const ze_device_mem_alloc_desc_t request{.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC,
                                           .pNext = &source};
  const ze_result_t result = LEVEL_ZERO(zeMemAllocDevice)(sycl::get_native<kLevelZero>(device->context),
                                                          &request, bytes, 0, native, memory);
  if (result != ZE_RESULT_SUCCESS) throw std::runtime_error("Level Zero error " + std::to_string(result));
}

void release_dma_buf(Device* device, void* memory) {
  LEVEL_ZERO(zeMemFree)(sycl::get_native<kLevelZero>(device->context), memory);
}

void load(Device* device, const void* image, size_t bytes, const Kernel** loaded) {
  std::vector<char> copy(static_cast<const char*>(image), static_cast<const char*>(image) + bytes);
  auto bundle = sycl::build(experimental::get_kernel_bundle<sycl::bundle_state::input>(
      device->context, {device->device}, sycl::span<char>(copy.data(), copy.size())));
  const sycl::kernel kernel = bundle.ext_oneapi_get_kernel("entry");
  const size_t group_size =
      kernel.get_info<sycl::info::kernel_device_specific::compile_work_group_size>(device->device).size();
  if (group_size == 0) throw std::runtime_error("the driver does not tell the kernel's group size");
  *loaded = &device->kernels.emplace_back(Kernel{kernel, group_size});
}

void make_queue(Device* device, bool timed, Queue** queue) {
  const sycl::property::queue::in_order in_order;
  const sycl::property_list properties =
      timed ? sycl::property_list(in_order, sycl::property::queue::enable_profiling())
            : sycl::property_list(in_order);
  *queue = new Queue{sycl::queue(device->context, device->device, rethrow_first, properties), timed, {}, {}};
}

void destroy_queue(Queue* queue) { std::unique_ptr<Queue>(queue)->queue.wait(); }

void copy(Queue* queue, void* to, const void* from, size_t bytes) {
  const std::lock_guard lock(queue->shared_use);
  queue->queue.memcpy(to, from, bytes);
}

void clear(Queue* queue, void* memory, size_t bytes) { queue->queue.memset(memory, 0, bytes); }

// In SYCL the last dimension is x.
void launch(Queue* queue, const Kernel* kernel, int32_t groups_x, int32_t groups_y, const void* params,
            size_t params_bytes) {
  const sycl::range<2> group(1, kernel->group_size);
  sycl::event event = queue->queue.submit([&](sycl::handler& handler) {
    handler.set_arg(0, experimental::raw_kernel_arg(params, params_bytes));
    handler.parallel_for(sycl::nd_range<2>(sycl::range<2>(groups_y, groups_x) * group, group),
                         kernel->kernel);
  });
  if (queue->timed) queue->launches.push_back(std::move(event));
}

void follow(Queue* queue, Queue* other) {
  const std::lock_guard lock(other->shared_use);
  queue->queue.ext_oneapi_submit_barrier({other->queue.ext_oneapi_submit_barrier()});
}

void wait(Queue* queue, uint64_t* nanoseconds) {
  const std::vector<sycl::event> launches = std::exchange(queue->launches, {});
  queue->queue.wait_and_throw();
  for (const sycl::event& event : launches) {
    *nanoseconds++ = event.get_profiling_info<sycl::info::event_profiling::command_end>() -
                     event.get_profiling_info<sycl::info::event_profiling::command_start>();
  }
}

constexpr Interface kInterface{
    .count_devices = guarded<count_devices>,
    .describe = guarded<describe>,
    .open = guarded<open>,
    .close = quietly<close>,
    .allocate = guarded<allocate>,
    .release = quietly<release>,
    .import_dma_buf = guarded<import_dma_buf>,
    .release_dma_buf = quietly<release_dma_buf>,
    .load = guarded<load>,
    .make_queue = guarded<make_queue>,
    .destroy_queue = quietly<destroy_queue>,
    .copy = guarded<copy>,
    .clear = guarded<clear>,
    .launch = guarded<launch>,
    .follow = guarded<follow>,
    .wait = guarded<wait>,
};

}  // namespace
}  // namespace lockstep::sycl_plugin

const lockstep::sycl_plugin::Interface* lockstep_sycl_plugin(uint32_t version) {
  return version == lockstep::sycl_plugin::kInterfaceVersion ? &lockstep::sycl_plugin::kInterface : nullptr;
}
