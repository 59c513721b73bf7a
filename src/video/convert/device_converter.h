// Makes pictures in a GPU's memory from what its decoders leave there, or from pictures that must be scaled.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "gpu/transfer.h"
#include "scale/scaling.h"
#include "video/convert/device_thumbnails.h"
#include "video/convert/vulkan_frames.h"

namespace lockstep::video {

class DeviceConverter {
 public:
  DeviceConverter(const Destination& destination, const scale::Change& change, int planes);

  const scale::Change& change() const { return change_; }

  // Gives the frame a converted picture of that window of its surface or picture, and its thumbnails. It
  // returns once both are ready.
  void convert(const Window& window, Frame& frame);

 private:
  struct Samples {
    std::array<gpu::Component, 3> components;
    int shift = 0;
  };

  // The pictures that hold the samples are added to `uploads`, which keeps them alive.
  Samples locate(const Frame& frame, gpu::Uploads& uploads);
  Picture upload(const Picture& picture, gpu::Uploads& uploads);

  DeviceHandle device_;
  scale::Change change_;
  int source_planes_;
  scale::GpuScaler scaler_;
  PicturePool pictures_;
  std::optional<DeviceThumbnails> of_result_;
  std::optional<DeviceThumbnails> of_source_chroma_;
  std::optional<gpu::Uploader> uploader_;
  Format uploaded_;
  std::unique_ptr<vulkan::Importer> importer_;
  // The lane is declared last, so that its work finishes before the other members are freed.
  std::unique_ptr<gpu::Lane> lane_;
};

}  // namespace lockstep::video
