// A lane is one in-order queue.
#include <span>
#include <utility>
#include <vector>

#include "backends/sycl/sycl_device.h"

namespace lockstep::sycl {
namespace {

void enqueue_copies(std::span<const gpu::Copy> copies, sycl_plugin::Queue* queue) {
  for (const gpu::Copy& copy : copies) {
    if (copy.from.bytes == 0) continue;
    check(plugin().copy(queue, copy.to->data() + copy.to_offset, copy.from.buffer->data() + copy.from.offset,
                        copy.from.bytes),
          "copy");
  }
}

class SyclLane final : public gpu::Lane {
 public:
  explicit SyclLane(std::shared_ptr<SyclDevice> device)
      : device_(std::move(device)), queue_(device_->make_queue(timed_)) {}

  // A submission may have failed among its uploads. Following the upload queue makes our queue's destructor
  // wait for them.
  ~SyclLane() override { plugin().follow(queue_.get(), device_->upload_queue()); }

  SyclLane(const SyclLane&) = delete;
  SyclLane& operator=(const SyclLane&) = delete;

  void submit(const gpu::Submission& submission) override {
    // Timing is a property that a queue is made with.
    if (const bool timed = device_->profile().enabled(); timed != timed_) {
      queue_ = device_->make_queue(timed);
      timed_ = timed;
    }
    enqueue_copies(submission.uploads, device_->upload_queue());
    check(plugin().follow(queue_.get(), device_->upload_queue()), "order two queues");
    if (const gpu::Span& clear = submission.clear; clear.bytes > 0) {
      check(plugin().clear(queue_.get(), clear.buffer->data() + clear.offset, clear.bytes), "clear");
    }
    for (const gpu::Dispatch& dispatch : submission.dispatches) launch(dispatch);
    enqueue_copies(submission.downloads, queue_.get());
  }

  void wait() override {
    const std::vector<const SyclKernel*> kernels = std::exchange(timed_kernels_, {});
    std::vector<uint64_t> nanoseconds(kernels.size());
    check(plugin().wait(queue_.get(), nanoseconds.data()), "finish its work");
    for (size_t i = 0; i < kernels.size(); ++i) device_->profile().add(kernels[i]->name, nanoseconds[i]);
  }

 private:
  void launch(const gpu::Dispatch& dispatch) {
    const auto& kernel = static_cast<const SyclKernel&>(*dispatch.kernel);
    check(plugin().launch(queue_.get(), kernel.handle, dispatch.groups.x, dispatch.groups.y,
                          dispatch.params.data(), kernel.params_bytes),
          "launch a kernel");
    if (timed_) timed_kernels_.push_back(&kernel);
  }

  std::shared_ptr<SyclDevice> device_;
  bool timed_ = false;
  // Lists the kernels launched since the last wait.
  std::vector<const SyclKernel*> timed_kernels_;
  Owned<sycl_plugin::Queue> queue_;
};

}  // namespace

std::unique_ptr<gpu::Lane> SyclDevice::make_lane() {
  return std::make_unique<SyclLane>(std::static_pointer_cast<SyclDevice>(shared_from_this()));
}

}  // namespace lockstep::sycl
