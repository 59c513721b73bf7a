// Includes FFmpeg's libraries, versions 5.1 to 9.0, and defines smart pointers for their objects.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavformat/avformat.h>
#include <libavutil/display.h>
#include <libavutil/hwcontext.h>
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}

#include <array>
#include <memory>
#include <new>
#include <string>

namespace lockstep::ffmpeg {

template <class T, void (*Free)(T**)>
struct Freeing {
  void operator()(T* object) const { Free(&object); }
};

template <class T, void (*Free)(T**)>
using Owned = std::unique_ptr<T, Freeing<T, Free>>;

using OwnedFrame = Owned<AVFrame, av_frame_free>;
using OwnedPacket = Owned<AVPacket, av_packet_free>;
using OwnedBuffer = Owned<AVBufferRef, av_buffer_unref>;

template <class T>
T* allocated(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

inline OwnedFrame make_frame() { return OwnedFrame(allocated(av_frame_alloc())); }

inline std::string error_text(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(code, text.data(), text.size());
  return text.data();
}

inline bool is_interlaced(const AVFrame& frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
  return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
#else
  return frame.interlaced_frame != 0;
#endif
}

inline bool is_key_frame(const AVFrame& frame) {
#ifdef AV_FRAME_FLAG_KEY
  return (frame.flags & AV_FRAME_FLAG_KEY) != 0;
#else
  return frame.key_frame != 0;
#endif
}

inline void mark_interlaced(AVFrame& frame, bool top_first) {
#ifdef AV_FRAME_FLAG_INTERLACED
  frame.flags &= ~AV_FRAME_FLAG_TOP_FIELD_FIRST;
  frame.flags |= AV_FRAME_FLAG_INTERLACED | (top_first ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#else
  frame.interlaced_frame = 1;
  frame.top_field_first = top_first ? 1 : 0;
#endif
}

}  // namespace lockstep::ffmpeg
