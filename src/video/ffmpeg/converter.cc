#include "video/ffmpeg/converter.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <tuple>

#include "core/fail.h"
#include "core/out_of_range.h"
#include "scale/taps.h"
#include "video/ffmpeg/decoder_log.h"
#include "video/ffmpeg/filter_graph.h"
#include "video/ffmpeg/frames.h"
#include "video/ffmpeg/hardware.h"
#include "video/read/messages.h"

namespace lockstep::ffmpeg {
namespace {

using video::Deinterlacing;
using video::Frame;
using video::Range;

// Holds every property of a frame that decides how it is converted.
struct Shape {
  // This is the format after turning the frame upright.
  Format format;
  bool rgb = false;
  bool full_range = false;
  std::string matrix;

  bool differs_from(const Shape& other) const {
    return format != other.format || rgb != other.rgb || full_range != other.full_range ||
           video::matrices_differ(matrix, other.matrix);
  }
  std::string describe() const {
    if (rgb) return fmt::format("{}x{} RGB", format.width, format.height);
    return fmt::format("{} {} range{}{}", format.describe(), full_range ? "full" : "limited",
                       matrix.empty() ? "" : " ", matrix);
  }
};

// Describes how frames of one shape are converted.
struct Route {
  Format result;
  Range range = Range::kLimited;
  bool crops = false;
  // There are no filters if the frames are used as they are.
  std::string filters;
  // The filters are told that the frames have this pixel format.
  AVPixelFormat label = AV_PIX_FMT_NONE;
  // Only this many planes of the result hold real samples.
  int planes = 3;
};

Picture picture_of(OwnedFrame owned, const Format& format, int planes) {
  std::array<Plane, 3> rows{};
  for (int plane = 0; plane < std::min(planes, format.planes()); ++plane)
    rows.at(plane) = {reinterpret_cast<std::byte*>(owned->data[plane]), owned->linesize[plane]};
  return Picture(format, rows, std::shared_ptr<AVFrame>(std::move(owned))).with_odd_chroma();
}

// The samples are copied, since FFmpeg's filters read beyond the ends of rows.
OwnedFrame frame_of(const Picture& picture, bool rgb) {
  const Format& format = picture.format();
  OwnedFrame frame = make_frame();
  frame->width = format.width;
  frame->height = format.height;
  frame->format = rgb ? planar_rgb_format(format.depth) : pixel_format(format.chroma, format.depth);
  check(av_frame_get_buffer(frame.get(), 0), "cannot allocate a frame");
  std::array<const uint8_t*, 4> data{};
  std::array<int, 4> pitches{};
  for (int plane = 0; plane < format.planes(); ++plane) {
    // FFmpeg's planes are green, blue and red.
    const Plane& rows = picture.plane(rgb ? (plane + 1) % 3 : plane);
    data.at(plane) = rows.row<uint8_t>(0);
    pitches.at(plane) = static_cast<int>(rows.pitch);
  }
  av_image_copy(frame->data, frame->linesize, data.data(), pitches.data(), sample_format(*frame),
                format.width, format.height);
  return frame;
}

// Clears the frame's tags, so that only the filters' options count and every version of FFmpeg converts
// alike.
void relabel(AVFrame& frame, AVPixelFormat label) {
  if (frame.data[1] == nullptr && av_pix_fmt_count_planes(label) == 3) {
    std::fill_n(frame.data + 1, 2, frame.data[0]);
    std::fill_n(frame.linesize + 1, 2, frame.linesize[0]);
  }
  frame.format = label;
  frame.color_range = AVCOL_RANGE_UNSPECIFIED;
  frame.colorspace = AVCOL_SPC_UNSPECIFIED;
  frame.sample_aspect_ratio = {1, 1};
}

class Converter final : public video::Stage {
 public:
  Converter(std::unique_ptr<Source> source, const video::Recipe& recipe, unsigned threads)
      : Stage(std::move(source)),
        recipe_(recipe),
        threads_(threads),
        stored_(upstream().info()),
        shape_(shape_of(stored_.format, stored_.rgb, stored_.colour)) {
    own_info() = converted(stored_, recipe);
  }

  void start(const video::Destination& destination) override {
    chroma_ = destination.chroma;
    thumbnails_ = destination.thumbnails;
    upstream().start(stored_.needs_decoder() ? destination : video::Destination());
  }

  std::optional<Frame> next(const WarningSink& report) override {
    while (ready_.empty()) {
      std::optional<Frame> frame = upstream().next(report);
      const LogScope scope;
      if (frame) {
        take(std::move(*frame), report);
      } else if (graph_) {
        close_graph();
      } else {
        return std::nullopt;
      }
    }
    Frame frame = std::move(ready_.front());
    ready_.pop_front();
    return frame;
  }

  uint64_t skip(uint64_t count, const WarningSink& report) override {
    if (recipe_.deinterlacing == Deinterlacing::kNone) return upstream().skip(count, report);
    // Deinterlacers look only a frame or two back, so it is enough to start them a few cycles of pulldown
    // before the goal.
    constexpr uint64_t kCycle = 5;
    const auto per_cycle =
        static_cast<uint64_t>(std::lround(kCycle * video::frame_yield(recipe_.deinterlacing)));
    uint64_t done = 0;
    if (routed_format_ == AV_PIX_FMT_NONE && count / per_cycle > 2) {
      done = upstream().skip((count / per_cycle - 2) * kCycle, report) * per_cycle / kCycle;
      delivered_ += static_cast<int64_t>(done);
    }
    return done + discard(count - done, report);
  }

 private:
  Shape shape_of(const Format& format, bool rgb, const video::Colour& tags) const {
    const Range range = recipe_.source_range != Range::kUnknown ? recipe_.source_range : tags.range;
    return {format, rgb, range == Range::kFull,
            recipe_.source_matrix.empty() ? tags.matrix : recipe_.source_matrix};
  }

  void take(Frame frame, const WarningSink& report) {
    if (frame.fill) frame.fill();
    const auto* decoded = static_cast<const Decoded*>(frame.decoded.get());
    OwnedFrame source = decoded != nullptr ? OwnedFrame(allocated(av_frame_clone(decoded->frame.get())))
                                           : frame_of(frame.picture, stored_.rgb);
    if (decoded != nullptr) follow_changes(*decoded, report);
    bitrate_ = frame.bitrate;

    if (source->hw_frames_ctx != nullptr) {
      if (!needs_libswscale()) {
        frame.surface = surface_of(*decoded->frame);
        frame.range = own_range();
        ready_.push_back(std::move(frame));
        return;
      }
      source = download(*source);
    }
    if (source->format != routed_format_) {
      close_graph();
      routed_format_ = source->format;
      route_ = plan_route(*source, decoded != nullptr ? *decoded->upright : Upright());
    }
    if (stored_.codec == "rawvideo" && decoded != nullptr) check_samples(*source, decoded->number);
    source->pts = frame.time;
    if (route_.filters.empty()) return deliver(std::move(source));
    if (route_.planes == 1 && thumbnails_) unscaled_chroma_ = chroma_thumbnails_of(*source);
    relabel(*source, route_.label);
    // A change of matrix runs on one thread, since libswscale's chroma would depend on the number of threads.
    if (!graph_) graph_.emplace(route_.filters, *source, changes_matrix() ? 1 : threads_, stored_.path);
    graph_->push(std::move(source));
    drain();
  }

  void follow_changes(const Decoded& decoded, const WarningSink& report) {
    const AVFrame& frame = *decoded.frame;
    const video::Colour colour = colour_of(frame);
    const Shape shape =
        shape_of(decoded.upright->apply(planar_format(frame)), is_rgb(sample_format(frame)), colour);
    if (!colour.transfer.empty() && colour.hdr() != stored_.colour.hdr())
      fail(video::kTransferChanges, stored_.path, decoded.number);
    if (!shape.differs_from(shape_)) return;
    if (!recipe_.may_change || recipe_.crop || shape.rgb != shape_.rgb ||
        !keeps_aspect(shape.format, frame) || shape.format.depth > recipe_.format.depth ||
        shape.format.chroma > recipe_.format.chroma) {
      fail(video::kFormatChanges, stored_.path, shape_.describe(), shape.describe(), decoded.number);
    }
    report(diagnose(video::kChangeConverted, stored_.path, shape_.describe(), shape.describe(),
                    decoded.number, recipe_.format.describe()));
    close_graph();
    routed_format_ = AV_PIX_FMT_NONE;
    shape_ = shape;
  }

  // A stream may change its sample aspect ratio with its size, or keep the container's.
  bool keeps_aspect(const Format& format, const AVFrame& frame) const {
    constexpr double kTolerance = 0.02;
    const double stored_aspect = stored_.sample_aspect.value_or(1);
    const auto fits = [&](double sample_aspect) {
      const double ratio = sample_aspect * format.width * stored_.format.height /
                           (stored_aspect * stored_.format.width * format.height);
      return std::abs(ratio - 1) <= kTolerance;
    };
    return fits(stored_aspect) ||
           fits(frame.sample_aspect_ratio.num > 0 ? av_q2d(frame.sample_aspect_ratio) : 1);
  }

  std::shared_ptr<const video::ChromaThumbnails> chroma_thumbnails_of(const AVFrame& frame) const {
    const Format format = cropped();
    const video::Window window = recipe_.crop.value_or(video::Window());
    std::array<Plane, 3> planes{};
    for (int plane = 0; plane < format.planes(); ++plane) {
      const Plane whole{reinterpret_cast<std::byte*>(frame.data[plane]), frame.linesize[plane]};
      planes.at(plane) = {whole.data + window.offset_in(format, plane, whole.pitch), whole.pitch};
    }
    return video::make_chroma_thumbnails({format, planes, nullptr});
  }

  bool changes_range() const { return shape_.full_range != (recipe_.range == Range::kFull); }
  bool changes_matrix() const { return shape_.rgb || video::matrices_differ(shape_.matrix, recipe_.matrix); }

  Format cropped() const {
    Format format = shape_.format;
    if (recipe_.crop)
      std::tie(format.width, format.height) = std::pair(recipe_.crop->width, recipe_.crop->height);
    return format;
  }
  bool scales() const {
    return cropped().width != recipe_.format.width || cropped().height != recipe_.format.height;
  }

  bool resamples() const {
    return scales() || changes_range() || changes_matrix() ||
           (shape_.format.chroma != recipe_.format.chroma && shape_.format.chroma != Chroma::k400);
  }

  // Unless this is true, frames are only made planar, upright and progressive here, and Lockstep's own scaler
  // does the rest.
  bool needs_libswscale() const {
    return changes_matrix() || (resamples() && !scale::filter_for(recipe_.scaler));
  }

  Range own_range() const { return shape_.full_range ? Range::kFull : Range::kLimited; }

  Route plan_route(const AVFrame& frame, const Upright& upright) const {
    const bool complete = needs_libswscale();
    Route route{.result = complete ? recipe_.format : shape_.format,
                .range = complete ? recipe_.range : own_range(),
                .crops = complete,
                .label = sample_format(frame)};
    const bool grey = shape_.format.chroma == Chroma::k400;
    if (grey) route.result.chroma = Chroma::k400;
    Chroma made = route.result.chroma;
    if (is_planar(frame)) {
      const Format stored = planar_format(frame);
      route.label = pixel_format(stored.chroma, stored.depth);
      if (complete && grey && changes_range()) {
        // libswscale takes grey for full range, whatever it is told.
        made = Chroma::k444;
        route.label = pixel_format(made, stored.depth);
      } else if (complete && !chroma_ && scales() && !changes_range() && !changes_matrix() &&
                 upright.filters().empty() && recipe_.deinterlacing != Deinterlacing::kPulldown) {
        // Luma is scaled on its own, so leaving out chroma that nobody reads changes none of its samples.
        made = Chroma::k400;
        route.label = pixel_format(made, stored.depth);
        route.planes = 1;
      }
    }
    // libswscale would look a palette's colours up as BT.601, whatever matrix it is asked for.
    route.filters =
        (has_palette(sample_format(frame)) ? "scale,format=rgb24," : "") + deinterlacer() + upright.filters();
    if (const auto& crop = recipe_.crop; crop && route.crops)
      route.filters +=
          fmt::format("crop={}:{}:{}:{}:exact=1,", crop->width, crop->height, crop->left, crop->top);
    if (route.filters.empty() && !complete && is_planar(frame)) return route;
    route.filters += fmt::format("{},format={}", scaler(route),
                                 av_get_pix_fmt_name(pixel_format(made, route.result.depth)));
    return route;
  }

  std::string deinterlacer() const {
    if (recipe_.deinterlacing == Deinterlacing::kNone) return "";
    const std::string_view parity = stored_.bottom_field_first ? "bff" : "tff";
    if (recipe_.deinterlacing == Deinterlacing::kPulldown)
      return fmt::format("fieldmatch=order={}:mode=pcn_ub,decimate,", parity);
    return fmt::format("bwdif=mode={}:parity={}:deint=all,",
                       recipe_.deinterlacing == Deinterlacing::kFields ? "send_field" : "send_frame",
                       stored_.needs_decoder() ? "auto" : parity);
  }

  std::string scaler(const Route& route) const {
    std::string text =
        fmt::format("scale={}:{}:flags={}:out_range={}", route.result.width, route.result.height,
                    recipe_.scaler, route.range == Range::kFull ? "pc" : "tv");
    if (!shape_.rgb) text += shape_.full_range ? ":in_range=pc" : ":in_range=tv";
    if (!changes_matrix()) return text;
    if (!shape_.rgb) text += ":in_color_matrix=" + video::matrix_family(shape_.matrix);
    return text + ":out_color_matrix=" + video::matrix_family(recipe_.matrix);
  }

  // Only raw video in a container needs this, since no real decoder gives a sample above the maximum.
  void check_samples(const AVFrame& frame, uint64_t number) const {
    const Format format = planar_format(frame);
    if (!is_planar(frame)) return;
    for (int plane = 0; plane < format.planes(); ++plane) {
      const Plane rows{reinterpret_cast<std::byte*>(frame.data[plane]), frame.linesize[plane]};
      if (const std::optional<OutOfRange> excess = find_out_of_range(format, plane, rows)) {
        fail(
            "\"{}\", frame {}: the sample {} is above the {}-bit maximum; its pixel format is tagged wrongly",
            stored_.path, number, excess->sample, format.depth);
      }
    }
  }

  void deliver(OwnedFrame frame) {
    const int64_t time = recipe_.deinterlacing == Deinterlacing::kPulldown ? delivered_++ : frame->pts;
    ready_.push_back({.picture = picture_of(std::move(frame), route_.result, route_.planes),
                      .time = time,
                      .bitrate = bitrate_,
                      .range = route_.range,
                      .cropped = route_.crops,
                      .chroma_thumbnails = route_.planes == 1 ? unscaled_chroma_ : nullptr});
  }

  void drain() {
    while (OwnedFrame frame = graph_->pull()) deliver(std::move(frame));
  }

  void close_graph() {
    if (!graph_) return;
    graph_->push(nullptr);
    drain();
    graph_.reset();
  }

  video::Recipe recipe_;
  unsigned threads_;
  video::SourceInfo stored_;
  bool chroma_ = true;
  bool thumbnails_ = false;
  Shape shape_;
  int routed_format_ = AV_PIX_FMT_NONE;
  Route route_;
  std::optional<FilterGraph> graph_;
  std::deque<Frame> ready_;
  double bitrate_ = 0;
  int64_t delivered_ = 0;
  // If only luma is scaled, these are the chroma thumbnails of the latest frame before scaling.
  std::shared_ptr<const video::ChromaThumbnails> unscaled_chroma_;
};

}  // namespace

std::unique_ptr<video::Source> convert(std::unique_ptr<video::Source> source, const video::Recipe& recipe,
                                       unsigned threads) {
  capture_log();
  return std::make_unique<Converter>(std::move(source), recipe, threads);
}

}  // namespace lockstep::ffmpeg
