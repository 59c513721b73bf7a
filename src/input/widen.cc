#include "input/widen.h"

#include <utility>

#include "input/samples.h"

namespace lockstep::input {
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

class WidenedSource final : public Source {
 public:
  WidenedSource(std::unique_ptr<Source> source, int depth, bool repeat_top_bits)
      : source_(std::move(source)), info_(source_->info()), repeat_top_bits_(repeat_top_bits) {
    info_.format.depth = depth;
  }

  const SourceInfo& info() const override { return info_; }
  bool skip() override { return source_->skip(); }

  std::optional<Frame> next(const PicturePool& pool) override {
    if (!narrow_pool_) narrow_pool_.emplace(source_->info().format, pool.planes());
    std::optional<Frame> narrow = source_->next(*narrow_pool_);
    if (!narrow) return std::nullopt;
    const Picture wide = pool.take();
    return Frame{wide, [this, narrow = std::move(*narrow), wide] {
                   if (narrow.fill) narrow.fill();
                   const bool deep = narrow.picture.format().depth > 8;
                   (deep ? widen_picture<uint16_t> : widen_picture<uint8_t>)(narrow.picture, wide,
                                                                             repeat_top_bits_);
                 }};
  }

 private:
  std::unique_ptr<Source> source_;
  SourceInfo info_;
  bool repeat_top_bits_;
  std::optional<PicturePool> narrow_pool_;
};

}  // namespace

std::unique_ptr<Source> widen(std::unique_ptr<Source> source, int depth, bool repeat_top_bits) {
  return std::make_unique<WidenedSource>(std::move(source), depth, repeat_top_bits);
}

}  // namespace lockstep::input
