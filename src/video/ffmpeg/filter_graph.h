// A chain of FFmpeg's filters.
#pragma once

#include <string>

#include "video/ffmpeg/ffmpeg.h"

namespace lockstep::ffmpeg {

class FilterGraph {
 public:
  // For frames like `first`. `path` is for messages.
  FilterGraph(const std::string& filters, const AVFrame& first, unsigned threads, const std::string& path);

  // Null ends the stream.
  void push(OwnedFrame frame);

  // Null if more must be pushed, or at the end.
  OwnedFrame pull();

 private:
  std::string action_;
  Owned<AVFilterGraph, avfilter_graph_free> graph_;
  AVFilterContext* source_ = nullptr;
  AVFilterContext* sink_ = nullptr;
};

}  // namespace lockstep::ffmpeg
