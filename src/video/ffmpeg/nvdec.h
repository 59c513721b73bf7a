// Decodes on an NVIDIA GPU, into memory that the CUDA back end reads.
#pragma once

#include <memory>

#include "video/ffmpeg/hardware.h"

namespace lockstep::ffmpeg {

// Decoding uses the primary context of that CUDA device. Throws an Error if the driver has no decoders.
std::shared_ptr<const Hardware> open_nvdec(int device);

}  // namespace lockstep::ffmpeg
