// A self-contained build links FFmpeg in, so this replaces the loader in video/read/decoding.cc.
#include "video/ffmpeg/decoding.h"

namespace lockstep::video {

// The arguments only locate the module and explain a failure to load it, so neither is used.
const Decoding& load_decoding(const InputSettings& /*settings*/, std::string_view /*need*/) {
  return ffmpeg::decoding();
}

}  // namespace lockstep::video
