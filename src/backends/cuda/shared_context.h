// Lends a device's primary context to a library that works in it, such as a video decoder. The borrower needs
// neither cuda.h nor a loader of its own for the driver.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace lockstep::cuda {

class SharedStream {
 public:
  virtual ~SharedStream() = default;

  // Returns the CUstream.
  virtual void* handle() const = 0;

  // Sleeps until the work on the stream is done.
  virtual void wait() const = 0;
};

class SharedContext {
 public:
  virtual ~SharedContext() = default;

  // Returns the CUcontext.
  virtual void* handle() const = 0;

  // Makes the context current on this thread while `calls` runs.
  virtual void run(const std::function<void()>& calls) const = 0;

  virtual uint64_t free_bytes() const = 0;

  // The stream does not wait for the default stream, and it keeps the context alive.
  virtual std::unique_ptr<SharedStream> make_stream() const = 0;
};

// `index` counts as list_devices() does.
std::shared_ptr<const SharedContext> share_context(int index);

}  // namespace lockstep::cuda
