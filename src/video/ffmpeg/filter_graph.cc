#include "video/ffmpeg/filter_graph.h"

#include <fmt/format.h>

#include "video/ffmpeg/decoder_log.h"

namespace lockstep::ffmpeg {

FilterGraph::FilterGraph(const std::string& filters, const AVFrame& first, unsigned threads,
                         const std::string& path)
    : action_(fmt::format("\"{}\": cannot convert it with {}", path, filters)),
      graph_(allocated(avfilter_graph_alloc())) {
  graph_->nb_threads = static_cast<int>(threads);
  // The time base is arbitrary, since times pass through as ticks. So is the rate, but decimate needs one.
  const std::string chain = fmt::format(
      "buffer@in=video_size={}x{}:pix_fmt={}:time_base=1/1000:frame_rate=25:pixel_aspect=1/"
      "1,{},buffersink@out",
      first.width, first.height, first.format, filters);
  AVFilterInOut* inputs = nullptr;
  AVFilterInOut* outputs = nullptr;
  check(avfilter_graph_parse2(graph_.get(), chain.c_str(), &inputs, &outputs), action_);
  check(avfilter_graph_config(graph_.get(), nullptr), action_);
  source_ = avfilter_graph_get_filter(graph_.get(), "buffer@in");
  sink_ = avfilter_graph_get_filter(graph_.get(), "buffersink@out");
}

void FilterGraph::push(OwnedFrame frame) { check(av_buffersrc_add_frame(source_, frame.get()), action_); }

OwnedFrame FilterGraph::pull() {
  OwnedFrame frame = make_frame();
  const int result = av_buffersink_get_frame(sink_, frame.get());
  if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return nullptr;
  check(result, action_);
  return frame;
}

}  // namespace lockstep::ffmpeg
