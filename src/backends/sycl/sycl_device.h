// One SYCL device, through the plug-in. Its memory is USM.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "backends/sycl/plugin_loader.h"
#include "backends/sycl/profile.h"
#include "gpu/device.h"

namespace lockstep::sycl {

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

struct SyclKernel final : gpu::Kernel {
  const sycl_plugin::Kernel* handle = nullptr;
  size_t params_bytes = 0;
  // The name includes the variant.
  std::string name;
};

class SyclDevice final : public gpu::Device {
 public:
  explicit SyclDevice(DeviceInfo info);

  const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<gpu::Buffer> allocate(size_t bytes, gpu::Memory memory) override;
  const gpu::Kernel& load(const gpu::KernelSet& set, std::string_view variant) override;
  std::unique_ptr<gpu::Lane> make_lane() override;

  // Returns null if the driver cannot import DMA-BUFs. The caller keeps the descriptor.
  std::unique_ptr<gpu::Buffer> import_dma_buf(int descriptor, size_t bytes);

  Profile& profile() { return profile_; }
  Owned<sycl_plugin::Queue> make_queue(bool timed) const;

  // All uploads share one queue, so following it covers every earlier one.
  sycl_plugin::Queue* upload_queue() const { return upload_queue_.get(); }

 private:
  DeviceInfo info_;
  Owned<sycl_plugin::Device> handle_;
  Owned<sycl_plugin::Queue> upload_queue_;
  Profile profile_;
  std::mutex mutex_;
  std::map<const gpu::KernelImage*, SyclKernel> kernels_;
};

}  // namespace lockstep::sycl
