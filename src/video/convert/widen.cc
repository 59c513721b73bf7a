#include "video/convert/widen.h"

#include <algorithm>
#include <utility>

#include "video/convert/samples.h"

namespace lockstep::video {
namespace {

template <class Sample>
void widen_picture(const Picture& narrow, const Picture& wide, bool repeat_top_bits) {
  const Format& format = narrow.format();
  const int shift = wide.format().depth - format.depth;
  for (int plane = 0; plane < format.planes() && wide.plane(plane).data != nullptr; ++plane) {
    const int repeat_shift = repeat_top_bits && plane == 0 ? format.depth - shift : format.depth;
    for (int y = 0; y < format.plane_height(plane); ++y) {
      widen_row(std::span<const Sample>(narrow.plane(plane).row<Sample>(y), format.plane_width(plane)), shift,
                repeat_shift, wide.plane(plane).row<uint16_t>(y));
    }
  }
}

template <class Sample>
void fill_neutral_chroma(const Picture& picture) {
  const Format& format = picture.format();
  for (int plane = 1; plane < format.planes() && picture.plane(plane).data != nullptr; ++plane) {
    for (int y = 0; y < format.plane_height(plane); ++y)
      std::fill_n(picture.plane(plane).row<Sample>(y), format.plane_width(plane), 1 << (format.depth - 1));
  }
}

void convert(const Picture& narrow, const Picture& wide, bool repeat_top_bits) {
  const bool deep = wide.format().depth > 8;
  if (deep) {
    (narrow.format().depth > 8 ? widen_picture<uint16_t> : widen_picture<uint8_t>)(narrow, wide,
                                                                                   repeat_top_bits);
  } else {
    copy_planes(narrow, wide, 1);
  }
  if (narrow.format().planes() == 1)
    (deep ? fill_neutral_chroma<uint16_t> : fill_neutral_chroma<uint8_t>)(wide);
}

class Widening final : public Stage {
 public:
  Widening(std::unique_ptr<Source> source, const Format& format, bool repeat_top_bits)
      : Stage(std::move(source)), repeat_top_bits_(repeat_top_bits) {
    own_info().format = format;
  }

  void start(const Destination& destination) override {
    pool_ = destination.pool(info().format);
    upstream().start(destination);
  }

  std::optional<Frame> next(const WarningSink& report) override {
    std::optional<Frame> frame = upstream().next(report);
    if (!frame || frame->picture.format() == info().format) return frame;
    const Picture narrow = std::exchange(frame->picture, pool_->take());
    frame->fill = [this, fill = std::move(frame->fill), narrow, wide = frame->picture] {
      if (fill) fill();
      convert(narrow, wide, repeat_top_bits_);
    };
    return frame;
  }

 private:
  bool repeat_top_bits_;
  std::optional<PicturePool> pool_;
};

}  // namespace

std::unique_ptr<Source> widen(std::unique_ptr<Source> source, const Format& format, bool repeat_top_bits) {
  return std::make_unique<Widening>(std::move(source), format, repeat_top_bits);
}

}  // namespace lockstep::video
