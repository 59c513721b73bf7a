// One GPU through Metal. All lanes share one queue, on which Metal orders the work that touches the same
// buffers.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "backends/metal/metal_api.h"
#include "gpu/device.h"

namespace lockstep::metal {

struct MetalKernel final : gpu::Kernel {
  NS::SharedPtr<MTL::ComputePipelineState> pipeline;
  NS::UInteger group_size = 0;
  size_t params_bytes = 0;
};

// Names the thread that has lent a buffer's memory. It is empty if the memory is the device's own.
using Borrower = std::optional<std::thread::id>;

class MetalDevice final : public gpu::Device {
 public:
  MetalDevice(NS::SharedPtr<MTL::Device> gpu, NS::SharedPtr<MTL::CommandQueue> queue, DeviceInfo info)
      : gpu_(std::move(gpu)), queue_(std::move(queue)), info_(std::move(info)) {}

  const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<gpu::Buffer> allocate(size_t bytes, gpu::Memory memory) override;
  const gpu::Kernel& load(const gpu::KernelSet& set, std::string_view variant) override;
  std::unique_ptr<gpu::Lane> make_lane() override;

  // Makes a device buffer over whole pages of the caller's memory. Only this thread's submissions may read
  // it, since those of another thread could outlast the pages.
  std::unique_ptr<gpu::Buffer> borrow(const void* pages, size_t bytes);

  MTL::CommandQueue* queue() const { return queue_.get(); }

  // Kernels reach buffers through addresses, which Metal cannot follow, so an encoder is told of them all.
  void declare_buffers(MTL::ComputeCommandEncoder& encoder);

 private:
  friend class MetalBuffer;

  NS::SharedPtr<MTL::Device> gpu_;
  NS::SharedPtr<MTL::CommandQueue> queue_;
  DeviceInfo info_;
  std::mutex kernels_mutex_;
  std::map<const gpu::KernelImage*, MetalKernel> kernels_;
  std::mutex buffers_mutex_;
  // Lists every buffer that kernels may reach.
  std::map<const MTL::Resource*, Borrower> buffers_;
};

class MetalBuffer final : public gpu::Buffer {
 public:
  MetalBuffer(MetalDevice& device, NS::SharedPtr<MTL::Buffer> buffer, gpu::Memory memory,
              Borrower borrower = {});
  ~MetalBuffer() override;
  MetalBuffer(const MetalBuffer&) = delete;
  MetalBuffer& operator=(const MetalBuffer&) = delete;

  std::byte* data() const override { return data_; }
  bool on_host() const override { return on_host_; }
  gpu::Device& device() const override { return *device_; }

  static MTL::Buffer* handle_of(const gpu::Buffer* buffer) {
    return static_cast<const MetalBuffer*>(buffer)->buffer_.get();
  }

 private:
  std::shared_ptr<MetalDevice> device_;
  NS::SharedPtr<MTL::Buffer> buffer_;
  bool on_host_;
  std::byte* data_;
};

}  // namespace lockstep::metal
