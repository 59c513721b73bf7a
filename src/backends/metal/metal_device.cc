#include "backends/metal/metal_device.h"

#include <dispatch/dispatch.h>

#include <algorithm>
#include <bit>

#include "core/arithmetic.h"

namespace lockstep::metal {
namespace {

constexpr NS::UInteger kMaxGroupSize = 256;
constexpr size_t kAlignment = 16;

NS::SharedPtr<MTL::Library> load_library(MTL::Device& gpu, const gpu::KernelImage& image,
                                         std::string_view action) {
  const dispatch_data_t bytes =
      dispatch_data_create(image.begin, image.end - image.begin, nullptr, DISPATCH_DATA_DESTRUCTOR_DEFAULT);
  NS::Error* error = nullptr;
  MTL::Library* library = gpu.newLibrary(bytes, &error);
  dispatch_release(bytes);
  return NS::TransferPtr(checked(library, action, error));
}

NS::SharedPtr<MTL::ComputePipelineState> make_pipeline(MTL::Device& gpu, MTL::Library& library,
                                                       const char* name, std::string_view action) {
  const auto function =
      NS::TransferPtr(checked(library.newFunction(NS::String::string(name, NS::UTF8StringEncoding)), action));
  NS::Error* error = nullptr;
  MTL::ComputePipelineState* pipeline = gpu.newComputePipelineState(function.get(), &error);
  return NS::TransferPtr(checked(pipeline, action, error));
}

}  // namespace

MetalBuffer::MetalBuffer(MetalDevice& device, NS::SharedPtr<MTL::Buffer> buffer, gpu::Memory memory,
                         Borrower borrower)
    : device_(device.shared_from_this(), &device),
      buffer_(std::move(buffer)),
      on_host_(memory == gpu::Memory::kPinned),
      data_(on_host_ ? static_cast<std::byte*>(buffer_->contents())
                     : std::bit_cast<std::byte*>(buffer_->gpuAddress())) {
  if (on_host_) return;
  const std::scoped_lock lock(device_->buffers_mutex_);
  device_->buffers_.emplace(buffer_.get(), borrower);
}

// Command buffers that have declared this buffer keep its memory alive until they end.
MetalBuffer::~MetalBuffer() {
  const std::scoped_lock lock(device_->buffers_mutex_);
  device_->buffers_.erase(buffer_.get());
}

std::unique_ptr<gpu::Buffer> MetalDevice::allocate(size_t bytes, gpu::Memory memory) {
  const auto pool = make_pool();
  const size_t length = round_up(std::max(bytes, size_t{1}), kAlignment);
  const auto storage =
      memory == gpu::Memory::kPinned ? MTL::ResourceStorageModeShared : MTL::ResourceStorageModePrivate;
  MTL::Buffer* buffer = length <= gpu_->maxBufferLength() ? gpu_->newBuffer(length, storage) : nullptr;
  if (buffer == nullptr) fail(std::errc::not_enough_memory, "metal: could not allocate {} bytes", bytes);
  return std::make_unique<MetalBuffer>(*this, NS::TransferPtr(buffer), memory);
}

std::unique_ptr<gpu::Buffer> MetalDevice::borrow(const void* pages, size_t bytes) {
  const auto pool = make_pool();
  MTL::Buffer* buffer = gpu_->newBuffer(pages, bytes, MTL::ResourceStorageModeShared, nullptr);
  return std::make_unique<MetalBuffer>(*this, NS::TransferPtr(checked(buffer, "map a surface")),
                                       gpu::Memory::kDevice, std::this_thread::get_id());
}

void MetalDevice::declare_buffers(MTL::ComputeCommandEncoder& encoder) {
  const std::scoped_lock lock(buffers_mutex_);
  for (const auto& [buffer, borrower] : buffers_) {
    if (!borrower) encoder.useResource(buffer, MTL::ResourceUsageRead | MTL::ResourceUsageWrite);
    if (borrower == std::this_thread::get_id()) encoder.useResource(buffer, MTL::ResourceUsageRead);
  }
}

const gpu::Kernel& MetalDevice::load(const gpu::KernelSet& set, std::string_view variant) {
  const gpu::KernelImage& image = gpu::find_image(set, variant, "metal");
  const std::scoped_lock lock(kernels_mutex_);
  if (const auto loaded = kernels_.find(&image); loaded != kernels_.end()) return loaded->second;

  const auto pool = make_pool();
  const std::string action = fmt::format("load the kernel {} on {}", set.name, info_.name);
  const auto library = load_library(*gpu_.get(), image, action);

  MetalKernel kernel;
  kernel.pipeline = make_pipeline(*gpu_.get(), *library.get(), "entry", action);
  // The prelude declares the kernel's group size as the limit of an empty kernel named group_size. Without
  // that, the limit would be the device's 1024.
  kernel.group_size =
      make_pipeline(*gpu_.get(), *library.get(), "group_size", action)->maxTotalThreadsPerThreadgroup();
  if (kernel.group_size > kMaxGroupSize)
    fail(std::errc::io_error, "metal: could not {}: Metal does not report its group size", action);
  if (const NS::UInteger most = kernel.pipeline->maxTotalThreadsPerThreadgroup(); most < kernel.group_size) {
    fail(std::errc::no_such_device,
         "metal: could not {}: it needs groups of {} threads, but this GPU runs it with at most {}; choose "
         "the back end cpu",
         action, kernel.group_size, most);
  }
  kernel.params_bytes = set.params_bytes;
  return kernels_.emplace(&image, std::move(kernel)).first->second;
}

}  // namespace lockstep::metal
