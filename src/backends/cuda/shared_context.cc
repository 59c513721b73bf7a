#include "backends/cuda/shared_context.h"

#include <utility>

#include "backends/cuda/cuda_context.h"
#include "backends/streams/objects.h"

namespace lockstep::cuda {
namespace {

class LentStream final : public SharedStream {
 public:
  explicit LentStream(std::shared_ptr<const Context> context)
      : context_(std::move(context)),
        stream_(streams::make_stream(*context_)),
        finished_(streams::make_event(*context_, Context::kEventBlocking)) {}

  void* handle() const override { return stream_.get(); }

  // Waiting for the stream itself would spin, and keep a core from the other decoders.
  void wait() const override {
    const Context::Scope scope(*context_);
    Context::check(Context::driver().record_event(finished_.get(), stream_.get()), "mark a stream");
    Context::check(Context::driver().wait_for_event(finished_.get()), "wait for a stream");
  }

 private:
  std::shared_ptr<const Context> context_;
  streams::Owned<Context, CUstream> stream_;
  streams::Owned<Context, CUevent> finished_;
};

class LentContext final : public SharedContext {
 public:
  explicit LentContext(CUdevice device) : context_(std::make_shared<const Context>(device)) {}

  void* handle() const override { return context_->handle(); }

  void run(const std::function<void()>& calls) const override {
    const Context::Scope scope(*context_);
    calls();
  }

  uint64_t free_bytes() const override {
    const Context::Scope scope(*context_);
    size_t free = 0;
    size_t total = 0;
    Context::check(Context::driver().get_memory_info(&free, &total), "ask how much memory is free");
    return free;
  }

  std::unique_ptr<SharedStream> make_stream() const override {
    return std::make_unique<LentStream>(context_);
  }

 private:
  std::shared_ptr<const Context> context_;
};

}  // namespace

std::shared_ptr<const SharedContext> share_context(int index) {
  CUdevice device = 0;
  Context::check(Context::driver().get_device(&device, index), "find a device");
  return std::make_shared<const LentContext>(device);
}

}  // namespace lockstep::cuda
