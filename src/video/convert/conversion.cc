#include "video/convert/conversion.h"

#include <utility>

#include "video/convert/device_converter.h"

namespace lockstep::video {
namespace {

// The result shares the picture's samples.
Picture crop(const Picture& picture, const Window& window) {
  Format format = picture.format();
  format.width = window.width;
  format.height = window.height;
  std::array<Plane, 3> planes{};
  for (int plane = 0; plane < format.planes() && picture.plane(plane).data != nullptr; ++plane) {
    const Plane& whole = picture.plane(plane);
    planes.at(plane) = {whole.data + window.offset_in(format, plane, whole.pitch), whole.pitch};
  }
  return Picture(format, planes, std::make_shared<Picture>(picture)).with_odd_chroma();
}

class Conversion final : public Stage {
 public:
  Conversion(std::unique_ptr<Source> source, const SourceInfo& stored, const Recipe& recipe)
      : Stage(std::move(source)),
        recipe_(recipe),
        filter_(scale::filter_for(recipe.scaler).value_or(scale::Filter::kBicubic)),
        from_rgb_(stored.rgb),
        stored_range_(recipe.source_range != Range::kUnknown ? recipe.source_range : stored.colour.range) {
    // An earlier stage converts RGB to YUV of limited range, unless its frames say otherwise.
    if (from_rgb_) stored_range_ = Range::kLimited;
    own_info() = converted(stored, recipe);
  }

  void start(const Destination& destination) override {
    destination_ = destination;
    if (recipe_.filtered || (!recipe_.resampled && !recipe_.crop)) return upstream().start(destination);
    // Thumbnails must be made after this stage, and need the chroma planes, since a change of range affects
    // chroma too.
    Destination before = destination;
    before.chroma |= destination.thumbnails;
    before.thumbnails = false;
    if (!destination.convert_on_device) before.device = nullptr;
    upstream().start(before);
  }

  std::optional<Frame> next(const WarningSink& report) override {
    std::optional<Frame> frame = upstream().next(report);
    if (!frame) return frame;
    const Format& found = frame->surface ? frame->surface->format : frame->picture.format();
    const bool needs_crop = recipe_.crop && !frame->cropped;
    const Window window = needs_crop ? *recipe_.crop : Window{0, 0, found.width, found.height};
    const scale::Change change{
        .from = {window.width, window.height, found.depth, found.chroma},
        .to = recipe_.format,
        .filter = filter_,
        .from_full_range = (frame->range != Range::kUnknown ? frame->range : stored_range_) == Range::kFull,
        .to_full_range = recipe_.range == Range::kFull,
        .repeat_top_bits = recipe_.repeat_top_bits,
        .dithers = !from_rgb_};
    const bool changes = change.from != change.to || change.resamples();
    if (!frame->surface && !changes && !needs_crop) return frame;

    const bool worth_uploading =
        destination_.convert_on_device && change.resamples() && !change.shrinks_greatly();
    if (frame->surface || !frame->picture.on_host() || worth_uploading) {
      if (!on_device_ || on_device_->change() != change)
        on_device_.emplace(destination_, change, planes_for(change));
      on_device_->convert(window, *frame);
      return frame;
    }
    if (needs_crop) frame->picture = crop(frame->picture, window);
    if (changes) convert_on_host(change, *frame);
    return frame;
  }

 private:
  struct HostConverter {
    scale::Change change;
    scale::CpuScaler scaler;
    PicturePool pictures;
  };

  // Chroma that is not scored is not converted, and its thumbnails come from the source, unless the range
  // changes.
  int planes_for(const scale::Change& change) const {
    const bool shows_in_thumbnails =
        destination_.thumbnails && change.from_full_range != change.to_full_range;
    return destination_.chroma || shows_in_thumbnails ? change.to.planes() : 1;
  }

  void convert_on_host(const scale::Change& change, Frame& frame) {
    const int planes = planes_for(change);
    if (!on_host_ || on_host_->change != change) {
      Destination destination = destination_;
      destination.chroma = planes > 1;
      on_host_ = std::make_shared<const HostConverter>(HostConverter{
          change, {change, planes, simd::best_target(destination.cpumask)}, destination.pool(change.to)});
    }
    const Picture source = std::exchange(frame.picture, on_host_->pictures.take().with_odd_chroma());
    std::shared_ptr<ChromaThumbnails> chroma;
    if (destination_.thumbnails && planes == 1 &&
        (source.plane(1).data != nullptr || change.from.planes() == 1))
      frame.chroma_thumbnails = chroma = std::make_shared<ChromaThumbnails>();
    frame.fill = [converter = on_host_, fill = std::move(frame.fill), source, result = frame.picture,
                  chroma] {
      if (fill) fill();
      converter->scaler.run(source, result);
      if (chroma) *chroma = *make_chroma_thumbnails(source);
    };
  }

  Recipe recipe_;
  scale::Filter filter_;
  bool from_rgb_;
  Range stored_range_;
  Destination destination_;
  // Pending fills share ownership of the converter, since it is replaced if the stream changes its format.
  std::shared_ptr<const HostConverter> on_host_;
  std::optional<DeviceConverter> on_device_;
};

}  // namespace

std::unique_ptr<Source> convert_frames(std::unique_ptr<Source> source, const SourceInfo& stored,
                                       const Recipe& recipe) {
  return std::make_unique<Conversion>(std::move(source), stored, recipe);
}

}  // namespace lockstep::video
