// Decodes on an NVIDIA GPU, into memory that the CUDA back end reads.
#pragma once

#include <memory>

#include "backends/cuda/shared_context.h"
#include "video/ffmpeg/hardware.h"

namespace lockstep::ffmpeg {

// Throws an Error if the driver has no decoders.
std::shared_ptr<const Hardware> open_nvdec(std::shared_ptr<const cuda::SharedContext> context);

}  // namespace lockstep::ffmpeg
