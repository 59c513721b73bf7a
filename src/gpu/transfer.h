// Moving pictures and tables between the host and a GPU.
#pragma once

#include <future>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/thread_pool.h"
#include "gpu/device.h"
#include "lockstep/picture.h"

namespace lockstep::gpu {

PicturePool picture_pool(const DeviceHandle& device, Memory memory, const Format& format, int planes);

// Both forms of `upload` wait for the copy, so they are meant for set-up and tests.
std::unique_ptr<Buffer> upload(Device& device, std::span<const std::byte> values);
Picture upload(const DeviceHandle& device, const Picture& picture, int planes);

// Brings pictures of one format to the host.
class Downloader {
 public:
  explicit Downloader(int planes) : planes_(planes) {}

  // Returns the picture itself if it is on the host. Otherwise it waits for a copy, and throws if that has a
  // sample above the depth's maximum.
  Picture on_host(const Picture& picture);

 private:
  int planes_;
  const Device* device_ = nullptr;
  std::optional<PicturePool> pool_;
  std::unique_ptr<Lane> lane_;
};

// What a submission must do and hold, so that its pictures are on the device.
struct Uploads {
  // These copies into pinned memory must end before the submission starts.
  std::vector<std::future<void>> staging;
  std::vector<Copy> copies;
  // These pictures must stay alive until the submission has ended.
  std::vector<Picture> held;
};

// Brings pictures of one format to one device.
class Uploader {
 public:
  Uploader(const DeviceHandle& device, const Format& format, int planes);

  // Returns the picture itself if kernels can read it in place, and otherwise a device picture that `uploads`
  // will fill.
  Picture on_device(const Picture& picture, Uploads& uploads);

 private:
  bool lies_in_own_buffer(const Picture& picture) const;
  Picture stage(const Picture& picture, Uploads& uploads);

  const Device& device_;
  PicturePool pinned_;
  PicturePool resident_;
  Downloader foreign_;
  ThreadPool copiers_;
};

}  // namespace lockstep::gpu
