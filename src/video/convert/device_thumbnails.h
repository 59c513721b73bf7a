// Makes thumbnails of frames in a GPU's memory. They equal those of the same frames on the host.
#pragma once

#include <memory>
#include <span>

#include "gpu/repack.h"
#include "video/read/source.h"

namespace lockstep::video {

class DeviceThumbnails {
 public:
  // Selects the planes [first, end): luma, chroma or both. A grey format gets neutral chroma.
  struct Planes {
    int first = 0;
    int end = 3;
  };
  DeviceThumbnails(const DeviceHandle& device, const Format& format, Planes planes);

  // Adds to the submission one copy to the host of the rows that thumbnails need. `components` starts with
  // luma.
  void gather(std::span<const gpu::Component> components, const gpu::SampleBits& bits,
              gpu::Submission& submission, int stage = 0) const;

  // Stores the thumbnails in the frame. The submission must have finished.
  void give_to(Frame& frame) const;

 private:
  int first_row(int plane) const;

  Format format_;
  Planes planes_;
  gpu::Repacker repacker_;
  // This holds the sampled rows of all planes, one plane below the other.
  Picture rows_;
  std::unique_ptr<gpu::Buffer> on_host_;
};

}  // namespace lockstep::video
