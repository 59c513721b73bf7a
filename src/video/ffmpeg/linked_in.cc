// Takes the place of the module's loader in a self-contained build.
#include "video/ffmpeg/decoding.h"

namespace lockstep::video {

const Decoding& load_decoding(const InputSettings& /*settings*/, std::string_view /*need*/) {
  return ffmpeg::decoding();
}

}  // namespace lockstep::video
