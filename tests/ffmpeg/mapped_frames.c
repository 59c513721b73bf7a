/* Feeds libvmaf_vulkan frames like those that hwmap makes of VA-API's: each has an image for each plane, and
 * belongs to a pool that describes one multi-planar image. A software driver cannot import DMA-BUFs, so they
 * are uploaded through another pool. scripts/check-ffmpeg builds this against its FFmpeg.
 *
 *   mapped_frames PIXEL-FORMAT WIDTH HEIGHT DISTORTED REFERENCE FILTER-OPTIONS
 *
 * The videos are raw files. */
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/hwcontext_vulkan.h>
#include <libavutil/imgutils.h>
#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>
#include <stdio.h>
#include <stdlib.h>

static void require(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "mapped_frames: could not %s\n", what);
  exit(1);
}

static AVHWFramesContext* frames_of(const AVBufferRef* pool) { return (AVHWFramesContext*)pool->data; }

static AVBufferRef* make_pool(AVBufferRef* device, char** arguments, int image_per_plane) {
  AVBufferRef* pool = av_hwframe_ctx_alloc(device);
  AVHWFramesContext* frames = frames_of(pool);
  AVVulkanFramesContext* vulkan = frames->hwctx;
  frames->format = AV_PIX_FMT_VULKAN;
  frames->sw_format = av_get_pix_fmt(arguments[1]);
  frames->width = (int)strtol(arguments[2], NULL, 10);
  frames->height = (int)strtol(arguments[3], NULL, 10);
  if (image_per_plane) {
    vulkan->flags = AV_VK_FRAME_FLAG_DISABLE_MULTIPLANE;
    /* Mapped images lack MUTABLE_FORMAT, which FFmpeg adds only where no flag is given. */
    vulkan->img_flags = VK_IMAGE_CREATE_ALIAS_BIT;
  }
  require(av_hwframe_ctx_init(pool) >= 0, "make a pool");
  require((vulkan->format[1] != VK_FORMAT_UNDEFINED) == image_per_plane, "get both layouts from this driver");
  return pool;
}

static AVFilterContext* add_source(AVFilterGraph* graph, AVBufferRef* pool) {
  AVFilterContext* source = avfilter_graph_alloc_filter(graph, avfilter_get_by_name("buffer"), NULL);
  AVBufferSrcParameters* parameters = av_buffersrc_parameters_alloc();
  parameters->format = AV_PIX_FMT_VULKAN;
  parameters->width = frames_of(pool)->width;
  parameters->height = frames_of(pool)->height;
  parameters->time_base = (AVRational){1, 25};
  parameters->hw_frames_ctx = pool;
  require(av_buffersrc_parameters_set(source, parameters) >= 0 && avfilter_init_str(source, NULL) >= 0,
          "make a source");
  av_free(parameters);
  return source;
}

/* Sends the whole file, and then its end. */
static void send_video(AVFilterContext* source, const char* path, AVBufferRef* real, AVBufferRef* claimed) {
  const AVHWFramesContext* frames = frames_of(real);
  FILE* file = fopen(path, "rb");
  AVFrame* host = av_frame_alloc();
  AVFrame* frame = av_frame_alloc();
  require(file != NULL, "open a video");
  host->format = frames->sw_format;
  host->width = frames->width;
  host->height = frames->height;
  const int bytes = av_image_alloc(host->data, host->linesize, host->width, host->height, host->format, 1);
  require(bytes > 0, "allocate a frame");
  for (int index = 0; fread(host->data[0], bytes, 1, file) == 1; index++) {
    require(av_hwframe_get_buffer(real, frame, 0) >= 0 && av_hwframe_transfer_data(frame, host, 0) >= 0 &&
                av_buffer_replace(&frame->hw_frames_ctx, claimed) >= 0,
            "upload a frame");
    frame->pts = index;
    require(av_buffersrc_add_frame(source, frame) >= 0, "send a frame");
  }
  require(av_buffersrc_add_frame(source, NULL) >= 0, "end a video");
  av_freep((void*)host->data);
  av_frame_free(&host);
  av_frame_free(&frame);
  fclose(file);
}

int main(int count, char** arguments) {
  AVBufferRef* device = NULL;
  require(count == 7, "find six arguments");
  require(av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_VULKAN, NULL, NULL, 0) >= 0, "open Vulkan");
  AVBufferRef* real = make_pool(device, arguments, 1);
  AVBufferRef* claimed = make_pool(device, arguments, 0);

  AVFilterGraph* graph = avfilter_graph_alloc();
  AVFilterContext* sources[2] = {add_source(graph, claimed), add_source(graph, claimed)};
  AVFilterContext* filter = NULL;
  AVFilterContext* sink = NULL;
  require(avfilter_graph_create_filter(&filter, avfilter_get_by_name("libvmaf_vulkan"), NULL, arguments[6],
                                       NULL, graph) >= 0 &&
              avfilter_graph_create_filter(&sink, avfilter_get_by_name("buffersink"), NULL, NULL, NULL,
                                           graph) >= 0 &&
              avfilter_link(sources[0], 0, filter, 0) >= 0 && avfilter_link(sources[1], 0, filter, 1) >= 0 &&
              avfilter_link(filter, 0, sink, 0) >= 0 && avfilter_graph_config(graph, NULL) >= 0,
          "build the graph");

  for (int i = 0; i < 2; i++) send_video(sources[i], arguments[4 + i], real, claimed);
  AVFrame* frame = av_frame_alloc();
  int result;
  while ((result = av_buffersink_get_frame(sink, frame)) >= 0) av_frame_unref(frame);
  require(result == AVERROR_EOF, "score the frames");

  av_frame_free(&frame);
  avfilter_graph_free(&graph);
  av_buffer_unref(&claimed);
  av_buffer_unref(&real);
  av_buffer_unref(&device);
  return 0;
}
