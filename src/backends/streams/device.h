// One GPU through CUDA or HIP.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <mutex>

#include "backends/streams/lane.h"
#include "backends/streams/objects.h"
#include "core/fail.h"

namespace lockstep::streams {

template <class Api>
class Buffer final : public gpu::Buffer {
 public:
  // The device keeps the context alive.
  Buffer(DeviceHandle device, const Api& context, size_t bytes, gpu::Memory memory)
      : device_(std::move(device)), context_(context), on_host_(memory == gpu::Memory::kPinned) {
    const typename Api::Scope scope(context_);
    if (on_host_) {
      Api::check(Api::driver().allocate_pinned(&data_, bytes, 0), fmt::format("pin {} bytes", bytes));
    } else {
      typename Api::Pointer pointer{};
      Api::check(Api::driver().allocate(&pointer, bytes), fmt::format("allocate {} bytes", bytes));
      data_ = reinterpret_cast<void*>(pointer);  // NOLINT(performance-no-int-to-ptr)
    }
  }

  ~Buffer() override {
    const typename Api::Scope scope(context_);
    if (on_host_) {
      static_cast<void>(Api::driver().free_pinned(data_));
    } else {
      static_cast<void>(Api::driver().free(reinterpret_cast<typename Api::Pointer>(data_)));
    }
  }

  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  std::byte* data() const override { return static_cast<std::byte*>(data_); }
  bool on_host() const override { return on_host_; }
  gpu::Device& device() const override { return *device_; }

 private:
  DeviceHandle device_;
  const Api& context_;
  bool on_host_;
  void* data_ = nullptr;
};

// Lists the GPUs in the driver's order.
template <class Api>
std::vector<typename Api::Gpu> all_gpus() {
  int count = 0;
  Api::check(Api::driver().count_devices(&count), "count the devices");
  std::vector<typename Api::Gpu> gpus(count);
  for (int i = 0; i < count; ++i) Api::check(Api::driver().get_device(&gpus[i], i), "find a device");
  return gpus;
}

template <class Api>
DeviceInfo describe(typename Api::Gpu gpu) {
  std::array<char, 256> name{};
  int integrated = 0;
  Api::check(Api::driver().get_device_name(name.data(), name.size(), gpu), "read a device's name");
  Api::check(Api::driver().get_device_attribute(&integrated, Api::kIsIntegrated, gpu), "query a device");
  const auto gpus = all_gpus<Api>();
  return {Api::kBackend, static_cast<int>(std::ranges::find(gpus, gpu) - gpus.begin()), name.data(),
          integrated != 0 ? DeviceKind::kIntegrated : DeviceKind::kDiscrete};
}

template <class Api>
class Device final : public gpu::Device {
 public:
  template <class Origin>
  explicit Device(Origin origin)
      : context_(origin), info_(describe<Api>(context_.device())), upload_stream_(make_stream(context_)) {}

  const DeviceInfo& info() const override { return info_; }

  std::unique_ptr<gpu::Buffer> allocate(size_t bytes, gpu::Memory memory) override {
    return std::make_unique<Buffer<Api>>(shared_from_this(), context_, std::max(bytes, size_t{1}), memory);
  }

  const gpu::Kernel& load(const gpu::KernelSet& set, std::string_view variant) override {
    const gpu::KernelImage& image = gpu::find_image(set, variant, Api::kBackend);
    const std::scoped_lock lock(mutex_);
    if (const auto loaded = kernels_.find(&image); loaded != kernels_.end()) return loaded->second;

    const typename Api::Scope scope(context_);
    const std::string action = fmt::format("load the kernel {} on {}", set.name, info_.name);
    Kernel<Api> kernel;
    typename Api::Module module = nullptr;
    Api::check(Api::driver().load_module(&module, image.begin), action);
    kernel.module = {module, {&context_, Api::driver().unload_module}};
    Api::check(Api::driver().get_function(&kernel.function, module, "entry"), action);
    // The prelude declares the kernel's group size as its launch bound.
    Api::check(Api::driver().get_function_attribute(&kernel.group_size, Api::kLaunchBound, kernel.function),
               action);
    kernel.params_bytes = set.params_bytes;
    return kernels_.emplace(&image, std::move(kernel)).first->second;
  }

  std::unique_ptr<gpu::Lane> make_lane() override {
    return std::make_unique<Lane<Api>>(std::shared_ptr<const Api>(shared_from_this(), &context_),
                                       upload_stream_.get());
  }

  std::unique_ptr<gpu::Lane> make_lane_behind(const gpu::Lane& other) override {
    return std::make_unique<Lane<Api>>(std::shared_ptr<const Api>(shared_from_this(), &context_),
                                       upload_stream_.get(), &static_cast<const Lane<Api>&>(other));
  }

  bool has_matrix_units() override { return Api::kHasMatrixUnits; }

 private:
  Api context_;
  DeviceInfo info_;
  // All uploads share one stream, so an event recorded on it covers every earlier one.
  Owned<Api, typename Api::Stream> upload_stream_;
  std::mutex mutex_;
  std::map<const gpu::KernelImage*, Kernel<Api>> kernels_;
};

template <class Api>
std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> infos;
  for (const auto gpu : all_gpus<Api>()) infos.push_back(describe<Api>(gpu));
  return infos;
}

template <class Api>
DeviceHandle open(int index) {
  const auto gpus = all_gpus<Api>();
  gpu::check_device_index(Api::kBackend, index, gpus.size());
  return std::make_shared<Device<Api>>(gpus[index]);
}

}  // namespace lockstep::streams
