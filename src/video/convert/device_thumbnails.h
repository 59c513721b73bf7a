// Thumbnails of frames in a GPU's memory. They equal those of the same frames on the host.
#pragma once

#include <memory>
#include <span>

#include "gpu/repack.h"
#include "video/read/source.h"

namespace lockstep::video {

class DeviceThumbnails {
 public:
  // Luma, chroma or both. The chroma of a grey format is neutral.
  struct Planes {
    int first = 0;
    int end = 3;
  };
  DeviceThumbnails(const DeviceHandle& device, const Format& format, Planes planes);

  // Makes the submission bring the rows that thumbnails read to the host, in one copy. The components start
  // with luma.
  void gather(std::span<const gpu::Component> components, const gpu::SampleBits& bits,
              gpu::Submission& submission, int stage = 0) const;

  // Once that submission has ended.
  void give_to(Frame& frame) const;

 private:
  int first_row(int plane) const;

  Format format_;
  Planes planes_;
  gpu::Repacker repacker_;
  Picture rows_;  // The rows of all planes, one below the other.
  std::unique_ptr<gpu::Buffer> on_host_;
};

}  // namespace lockstep::video
