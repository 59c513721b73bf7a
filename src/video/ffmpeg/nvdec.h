// Decoding on an NVIDIA GPU, into the memory that the CUDA back end reads.
#pragma once

#include <string>

#include "video/ffmpeg/ffmpeg.h"

namespace lockstep::ffmpeg {

// Why NVDEC may not give the samples that software gives for this stream; empty if it does.
std::string nvdec_obstacle(AVCodecID codec, const AVFrame& first);

// Before the codec is opened. It decodes in the primary context of that CUDA device.
void use_nvdec(AVCodecContext& codec, int device);

// Software adds film grain that NVDEC leaves out.
bool lacks_film_grain(const AVFrame& frame);

// NV12 or P010.
OwnedFrame download(const AVFrame& frame);

// Compares a frame of NVDEC with one of the software decoder.
bool same_samples(const AVFrame& on_device, const AVFrame& on_host);

}  // namespace lockstep::ffmpeg
