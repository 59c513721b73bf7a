// Defines the module's only entry point.
#include <cstring>

#include "video/ffmpeg/decoding.h"

extern "C" [[gnu::visibility("default")]] const lockstep::video::Decoding* lockstep_decoding(
    const char* interface) {
  return std::strcmp(interface, LOCKSTEP_DECODING_INTERFACE) == 0 ? &lockstep::ffmpeg::decoding() : nullptr;
}
