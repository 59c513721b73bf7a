// Runs a chain of FFmpeg's filters.
#pragma once

#include <string>

#include "video/ffmpeg/ffmpeg.h"

namespace lockstep::ffmpeg {

class FilterGraph {
 public:
  // All frames must have the size and pixel format of `first`. `path` is named in errors.
  FilterGraph(const std::string& filters, const AVFrame& first, unsigned threads, const std::string& path);

  // Pushing null ends the stream.
  void push(OwnedFrame frame);

  // Returns null if more frames must be pushed first, or at the end.
  OwnedFrame pull();

 private:
  std::string action_;
  Owned<AVFilterGraph, avfilter_graph_free> graph_;
  AVFilterContext* source_ = nullptr;
  AVFilterContext* sink_ = nullptr;
};

}  // namespace lockstep::ffmpeg
