// A lane is one stream.
#include <array>
#include <cstring>
#include <span>

#include "backends/cuda/cuda_device.h"
#include "backends/cuda/launch_limits.h"

namespace lockstep::cuda {
namespace {

void enqueue_copies(std::span<const gpu::Copy> copies, CUstream stream) {
  for (const gpu::Copy& copy : copies) {
    if (copy.from.bytes == 0) continue;
    check(driver().cuMemcpyAsync(copy.to->address() + copy.to_offset,
                                 copy.from.buffer->address() + copy.from.offset, copy.from.bytes, stream),
          "copy");
  }
}

// Launches the first dispatch together with the like ones that follow it, and returns how many that were.
size_t launch_some(std::span<const gpu::Dispatch> dispatches, CUstream stream) {
  const gpu::Dispatch& first = dispatches.front();
  const auto& kernel = static_cast<const CudaKernel&>(*first.kernel);
  alignas(8) std::array<std::byte, kDispatchesPerLaunch * gpu::kMaxParamsBytes> batch{};
  unsigned count = 0;
  for (const gpu::Dispatch& next : dispatches) {
    if (count == kDispatchesPerLaunch || next.stage != first.stage || next.kernel != first.kernel ||
        next.groups != first.groups) {
      break;
    }
    std::memcpy(&batch.at(count++ * kernel.params_bytes), next.params.data(), kernel.params_bytes);
  }
  void* argument = batch.data();
  check(driver().cuLaunchKernel(kernel.function, first.groups.x, first.groups.y, count, kernel.group_size, 1,
                                1, 0, stream, &argument, nullptr),
        "launch a kernel");
  return count;
}

class CudaLane final : public gpu::Lane {
 public:
  explicit CudaLane(std::shared_ptr<CudaDevice> device)
      : device_(std::move(device)),
        stream_(make_stream(device_->context())),
        ready_(make_event(device_->context())),
        done_(make_event(device_->context(), CU_EVENT_BLOCKING_SYNC)) {}

  ~CudaLane() override {
    const Context::Scope scope(device_->context());
    driver().cuStreamSynchronize(device_->upload_stream());  // a submission may have failed half way
    driver().cuStreamSynchronize(stream_.get());
  }

  CudaLane(const CudaLane&) = delete;
  CudaLane& operator=(const CudaLane&) = delete;

  void submit(const gpu::Submission& submission) override {
    const Context::Scope scope(device_->context());
    CUstream stream = stream_.get();
    enqueue_copies(submission.uploads, device_->upload_stream());
    follow(device_->upload_stream());
    // Callers fill device pictures on the default stream. A blocking stream would wait for it too, but would
    // also hold up their next copy until our kernels end.
    follow(CU_STREAM_LEGACY);

    if (const gpu::Span& clear = submission.clear; clear.bytes > 0) {
      check(driver().cuMemsetD32Async(clear.buffer->address() + clear.offset, 0, clear.bytes / 4, stream),
            "clear");
    }
    for (std::span rest(submission.dispatches); !rest.empty();)
      rest = rest.subspan(launch_some(rest, stream));
    enqueue_copies(submission.downloads, stream);
    check(driver().cuEventRecord(done_.get(), stream), "record an event");
  }

  void wait() override {
    const Context::Scope scope(device_->context());
    check(driver().cuEventSynchronize(done_.get()), "finish its work");
  }

 private:
  // A wait refers to the event as last recorded, so one event serves every use.
  void follow(CUstream other) {
    check(driver().cuEventRecord(ready_.get(), other), "record an event");
    check(driver().cuStreamWaitEvent(stream_.get(), ready_.get(), 0), "order two streams");
  }

  std::shared_ptr<CudaDevice> device_;
  Owned<CUstream> stream_;
  Owned<CUevent> ready_;
  Owned<CUevent> done_;
};

}  // namespace

std::unique_ptr<gpu::Lane> CudaDevice::make_lane() {
  return std::make_unique<CudaLane>(std::static_pointer_cast<CudaDevice>(shared_from_this()));
}

}  // namespace lockstep::cuda
