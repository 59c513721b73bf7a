#include "backends/cuda/cuda_device.h"

#include <algorithm>

#include "core/fail.h"

namespace lockstep::cuda {
namespace {

class CudaBuffer final : public gpu::Buffer {
 public:
  CudaBuffer(std::shared_ptr<CudaDevice> device, size_t bytes, gpu::Memory memory)
      : device_(std::move(device)), on_host_(memory == gpu::Memory::kPinned) {
    const Context::Scope scope(device_->context());
    if (on_host_) {
      void* host = nullptr;
      check(driver().cuMemHostAlloc(&host, bytes, 0), fmt::format("pin {} bytes", bytes));
      address_ = reinterpret_cast<CUdeviceptr>(host);
    } else {
      check(driver().cuMemAlloc(&address_, bytes), fmt::format("allocate {} bytes", bytes));
    }
  }

  ~CudaBuffer() override {
    const Context::Scope scope(device_->context());
    if (on_host_) {
      driver().cuMemFreeHost(data());
    } else {
      driver().cuMemFree(address_);
    }
  }

  CudaBuffer(const CudaBuffer&) = delete;
  CudaBuffer& operator=(const CudaBuffer&) = delete;

  std::byte* data() const override {
    return reinterpret_cast<std::byte*>(address_);  // NOLINT(performance-no-int-to-ptr)
  }
  bool on_host() const override { return on_host_; }
  gpu::Device& device() const override { return *device_; }

 private:
  std::shared_ptr<CudaDevice> device_;
  bool on_host_;
  CUdeviceptr address_ = 0;
};

}  // namespace

CudaDevice::CudaDevice(std::unique_ptr<Context> context, DeviceInfo info)
    : context_(std::move(context)), info_(std::move(info)), upload_stream_(make_stream(*context_)) {}

std::unique_ptr<gpu::Buffer> CudaDevice::allocate(size_t bytes, gpu::Memory memory) {
  return std::make_unique<CudaBuffer>(std::static_pointer_cast<CudaDevice>(shared_from_this()),
                                      std::max(bytes, size_t{1}), memory);
}

const gpu::Kernel& CudaDevice::load(const gpu::KernelSet& set, std::string_view variant) {
  const gpu::KernelImage& image = gpu::find_image(set, variant, "cuda");
  const std::scoped_lock lock(mutex_);
  if (const auto loaded = kernels_.find(&image); loaded != kernels_.end()) return loaded->second;

  const Context::Scope scope(*context_);
  const std::string action = fmt::format("load the kernel {} on {}", set.name, info_.name);
  CudaKernel kernel;
  CUmodule module = nullptr;
  check(driver().cuModuleLoadData(&module, image.begin), action);
  kernel.module = {module, {context_.get(), driver().cuModuleUnload}};
  check(driver().cuModuleGetFunction(&kernel.function, module, "entry"), action);
  // The prelude declares the kernel's group size as its launch bound.
  check(driver().cuFuncGetAttribute(&kernel.group_size, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                    kernel.function),
        action);
  kernel.params_bytes = set.params_bytes;
  return kernels_.emplace(&image, std::move(kernel)).first->second;
}

}  // namespace lockstep::cuda
