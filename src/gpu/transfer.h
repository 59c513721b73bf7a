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

// These two wait, so they are for set-up and tests.
std::unique_ptr<Buffer> upload(Device& device, std::span<const std::byte> values);
Picture upload(const DeviceHandle& device, const Picture& picture, int planes);

// Brings pictures of one format to the host.
class Downloader {
 public:
  explicit Downloader(int planes) : planes_(planes) {}

  // The picture itself if it is there already. Otherwise it waits for a copy, and refuses one with a sample
  // above the depth's maximum.
  Picture on_host(const Picture& picture);

 private:
  int planes_;
  const Device* device_ = nullptr;
  std::optional<PicturePool> pool_;
  std::unique_ptr<Lane> lane_;
};

// What a submission must do and hold, so that its pictures are on the device.
struct Uploads {
  std::vector<std::future<void>> staging;  // must have ended before the submission
  std::vector<Copy> copies;
  std::vector<Picture> held;  // until the submission has ended
};

// Brings pictures of one format to one device.
class Uploader {
 public:
  Uploader(const DeviceHandle& device, const Format& format, int planes);

  // The picture itself if kernels can read it in place. Otherwise one that `uploads` will fill.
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
