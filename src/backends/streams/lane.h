// A lane is one stream, which it may share with others.
#pragma once

#include <array>
#include <cstring>
#include <span>

#include "backends/streams/launch_limits.h"
#include "backends/streams/objects.h"

namespace lockstep::streams {

template <class Api>
class Lane final : public gpu::Lane {
 public:
  using Stream = typename Api::Stream;

  // The context keeps the upload stream alive.
  Lane(std::shared_ptr<const Api> context, Stream upload_stream, const Lane* ahead = nullptr)
      : context_(std::move(context)),
        upload_stream_(upload_stream),
        stream_(ahead != nullptr ? ahead->stream_ : make_stream(*context_)),
        ready_(make_event(*context_)),
        done_(make_event(*context_, Api::kEventBlocking)) {}

  ~Lane() override {
    const typename Api::Scope scope(*context_);
    // A submission may have failed half way.
    static_cast<void>(Api::driver().wait_for_stream(upload_stream_));
    static_cast<void>(Api::driver().wait_for_stream(stream_.get()));
  }

  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;

  void submit(const gpu::Submission& submission) override {
    const typename Api::Scope scope(*context_);
    Stream stream = stream_.get();
    enqueue_copies(submission.uploads, upload_stream_);
    follow(upload_stream_);
    // Callers fill device pictures on the default stream. A blocking stream would wait for it too, but would
    // also hold up their next copy until our kernels end.
    follow(Api::default_stream());

    if (const gpu::Span& clear = submission.clear; clear.bytes > 0) {
      Api::check(Api::clear_words(clear.buffer->address() + clear.offset, clear.bytes / 4, stream), "clear");
    }
    for (std::span rest(submission.dispatches); !rest.empty();) rest = rest.subspan(launch_some(rest));
    enqueue_copies(submission.downloads, stream);
    Api::check(Api::driver().record_event(done_.get(), stream), "record an event");
  }

  void wait() override {
    const typename Api::Scope scope(*context_);
    Api::check(Api::driver().wait_for_event(done_.get()), "finish its work");
  }

 private:
  static void enqueue_copies(std::span<const gpu::Copy> copies, Stream stream) {
    for (const gpu::Copy& copy : copies) {
      if (copy.from.bytes == 0) continue;
      Api::check(Api::copy(copy.to->address() + copy.to_offset,
                           copy.from.buffer->address() + copy.from.offset, copy.from.bytes, stream),
                 "copy");
    }
  }

  // Launches the first dispatch together with those after it that have the same stage, kernel and size.
  // Returns how many it launched.
  size_t launch_some(std::span<const gpu::Dispatch> dispatches) {
    const gpu::Dispatch& first = dispatches.front();
    const auto& kernel = static_cast<const Kernel<Api>&>(*first.kernel);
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
    Api::check(Api::driver().launch(kernel.function, first.groups.x, first.groups.y, count, kernel.group_size,
                                    1, 1, 0, stream_.get(), &argument, nullptr),
               "launch a kernel");
    return count;
  }

  // A wait refers to the event as last recorded, so one event serves every use.
  void follow(Stream other) {
    Api::check(Api::driver().record_event(ready_.get(), other), "record an event");
    Api::check(Api::driver().follow_event(stream_.get(), ready_.get(), 0), "order two streams");
  }

  std::shared_ptr<const Api> context_;
  Stream upload_stream_;
  std::shared_ptr<std::remove_pointer_t<Stream>> stream_;
  Owned<Api, typename Api::Event> ready_;
  Owned<Api, typename Api::Event> done_;
};

}  // namespace lockstep::streams
