#include "backends/sycl/sycl_device.h"

#include <algorithm>

#include "core/fail.h"

namespace lockstep::sycl {
namespace {

struct Release {
  sycl_plugin::Device* device;
  void (*release)(sycl_plugin::Device*, void*);

  void operator()(void* memory) const { release(device, memory); }
};

class SyclBuffer final : public gpu::Buffer {
 public:
  SyclBuffer(DeviceHandle device, void* memory, Release release, bool on_host)
      : device_(std::move(device)), memory_(memory, release), on_host_(on_host) {}

  std::byte* data() const override { return static_cast<std::byte*>(memory_.get()); }
  bool on_host() const override { return on_host_; }
  gpu::Device& device() const override { return *device_; }

 private:
  DeviceHandle device_;
  std::unique_ptr<void, Release> memory_;
  bool on_host_;
};

Owned<sycl_plugin::Device> open_handle(const DeviceInfo& info) {
  sycl_plugin::Device* device = nullptr;
  check(plugin().open(info.index, &device), "open " + info.name);
  return {device, plugin().close};
}

}  // namespace

SyclDevice::SyclDevice(DeviceInfo info)
    : info_(std::move(info)), handle_(open_handle(info_)), upload_queue_(make_queue(/*timed=*/false)) {}

Owned<sycl_plugin::Queue> SyclDevice::make_queue(bool timed) const {
  sycl_plugin::Queue* queue = nullptr;
  check(plugin().make_queue(handle_.get(), timed, &queue), "make a queue");
  return {queue, plugin().destroy_queue};
}

std::unique_ptr<gpu::Buffer> SyclDevice::allocate(size_t bytes, gpu::Memory memory) {
  const bool on_host = memory == gpu::Memory::kPinned;
  void* data = nullptr;
  check(plugin().allocate(handle_.get(), std::max(bytes, size_t{1}), on_host, &data), "allocate memory");
  if (data == nullptr) fail(std::errc::not_enough_memory, "sycl: could not allocate {} bytes", bytes);
  return std::make_unique<SyclBuffer>(shared_from_this(), data, Release{handle_.get(), plugin().release},
                                      on_host);
}

std::unique_ptr<gpu::Buffer> SyclDevice::import_dma_buf(int descriptor, size_t bytes) {
  void* data = nullptr;
  check(plugin().import_dma_buf(handle_.get(), descriptor, bytes, &data), "import a DMA-BUF");
  if (data == nullptr) return nullptr;
  return std::make_unique<SyclBuffer>(shared_from_this(), data,
                                      Release{handle_.get(), plugin().release_dma_buf}, /*on_host=*/false);
}

const gpu::Kernel& SyclDevice::load(const gpu::KernelSet& set, std::string_view variant) {
  const gpu::KernelImage& image = gpu::find_image(set, variant, "sycl");
  const std::scoped_lock lock(mutex_);
  if (const auto loaded = kernels_.find(&image); loaded != kernels_.end()) return loaded->second;

  SyclKernel kernel;
  kernel.name = fmt::format("{}{}{}", set.name, variant.empty() ? "" : " ", variant);
  kernel.params_bytes = set.params_bytes;
  check(plugin().load(handle_.get(), image.begin, image.end - image.begin, &kernel.handle),
        fmt::format("load the kernel {} on {}", kernel.name, info_.name));
  return kernels_.emplace(&image, std::move(kernel)).first->second;
}

}  // namespace lockstep::sycl
