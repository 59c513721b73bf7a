#include "video/read/source.h"

#include "gpu/transfer.h"

namespace lockstep::video {

PicturePool Destination::pool(const Format& format) const {
  const int planes = chroma ? format.planes() : 1;
  return device ? gpu::picture_pool(device, gpu::Memory::kPinned, format, planes)
                : PicturePool(format, planes);
}

}  // namespace lockstep::video
