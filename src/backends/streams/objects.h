// CUDA and HIP are one design of streams, events and modules under two sets of names, so this folder has
// their host code once. Its templates take an Api: cuda::Context or hip::Context, which name the same
// members.
#pragma once

#include <memory>
#include <type_traits>

#include "gpu/device.h"

namespace lockstep::streams {

// Destroys a driver object within its context.
template <class Api, class Handle>
struct Destroy {
  const Api* context = nullptr;
  typename Api::Result (*destroy)(Handle) = nullptr;

  void operator()(Handle handle) const {
    const typename Api::Scope scope(*context);
    static_cast<void>(destroy(handle));
  }
};

template <class Api, class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy<Api, Handle>>;

// The stream does not wait for the default stream unless it is told to.
template <class Api>
Owned<Api, typename Api::Stream> make_stream(const Api& context) {
  const typename Api::Scope scope(context);
  typename Api::Stream stream = nullptr;
  Api::check(Api::driver().create_stream(&stream, Api::kStreamNonBlocking), "make a stream");
  return {stream, {&context, Api::driver().destroy_stream}};
}

template <class Api>
Owned<Api, typename Api::Event> make_event(const Api& context, unsigned flags = 0) {
  const typename Api::Scope scope(context);
  typename Api::Event event = nullptr;
  Api::check(Api::driver().create_event(&event, Api::kEventWithoutTiming | flags), "make an event");
  return {event, {&context, Api::driver().destroy_event}};
}

template <class Api>
struct Kernel final : gpu::Kernel {
  Owned<Api, typename Api::Module> module;
  typename Api::Function function = nullptr;
  int group_size = 0;
  size_t params_bytes = 0;
};

}  // namespace lockstep::streams
