// One GPU through the CUDA driver API.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "backends/cuda/cuda_context.h"
#include "gpu/device.h"

namespace lockstep::cuda {

struct CudaKernel final : gpu::Kernel {
  Owned<CUmodule> module;
  CUfunction function = nullptr;
  int group_size = 0;
  size_t params_bytes = 0;
};

class CudaDevice final : public gpu::Device {
 public:
  CudaDevice(std::unique_ptr<Context> context, DeviceInfo info);

  const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<gpu::Buffer> allocate(size_t bytes, gpu::Memory memory) override;
  const gpu::Kernel& load(const gpu::KernelSet& set, std::string_view variant) override;
  std::unique_ptr<gpu::Lane> make_lane() override;

  const Context& context() const { return *context_; }

  // All uploads share one stream, so an event recorded on it covers every earlier one.
  CUstream upload_stream() const { return upload_stream_.get(); }

 private:
  std::unique_ptr<Context> context_;
  DeviceInfo info_;
  Owned<CUstream> upload_stream_;
  std::mutex mutex_;
  std::map<const gpu::KernelImage*, CudaKernel> kernels_;
};

}  // namespace lockstep::cuda
