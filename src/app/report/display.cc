#include "app/report/display.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "app/report/tone_mapping.h"
#include "core/arithmetic.h"

namespace lockstep::report {
namespace {

// A span holds the samples of a plane that lie under one pixel of the image, in one direction.
struct Span {
  int first;
  int end;
};

// Chroma sizes round down, so the last samples may serve twice.
Span span_under(int luma, int side, int shift, int size) {
  return {std::min(luma >> shift, size - 1), std::min((luma + side - 1) >> shift, size - 1) + 1};
}

// Gives the means of one plane under a row of pixels, scaled so that luma runs from 0 to 1, and chroma from
// -0.5 to 0.5.
class PlaneRows {
 public:
  PlaneRows(const Picture& picture, int plane, video::Range range, const video::Window& window, int shrink)
      : picture_(picture), plane_(plane), shrink_(shrink), means_(divide_up(window.width, shrink)) {
    const Format& format = picture.format();
    if (picture.plane(plane).data == nullptr || format.plane_width(plane) == 0 ||
        format.plane_height(plane) == 0)
      return;
    const auto level = static_cast<float>(1 << (format.depth - 8));
    const bool full = range == video::Range::kFull;
    // These are the 8-bit levels of ITU-R BT.601 and BT.709.
    constexpr float kNeutralChroma = 128;
    constexpr float kLimitedBlack = 16;
    constexpr float kLimitedLumaSpan = 219;
    constexpr float kLimitedChromaSpan = 224;
    zero_ = plane > 0 ? kNeutralChroma * level : full ? 0 : kLimitedBlack * level;
    gain_ = 1 / (full ? static_cast<float>((1 << format.depth) - 1)
                      : (plane > 0 ? kLimitedChromaSpan : kLimitedLumaSpan) * level);
    for (int x = window.left; x < window.left + window.width; x += shrink)
      columns_.push_back(span_under(x, shrink, format.shift_x(plane), format.plane_width(plane)));
    sums_.resize(columns_.back().end);
  }

  // `top` is a row of luma. A plane that the picture lacks gives zeros.
  std::span<const float> means_from(int top) {
    if (columns_.empty()) return means_;
    const Format& format = picture_.format();
    const Span rows = span_under(top, shrink_, format.shift_y(plane_), format.plane_height(plane_));
    std::ranges::fill(sums_, 0);
    for (int y = rows.first; y < rows.end; ++y) format.depth > 8 ? add_row<uint16_t>(y) : add_row<uint8_t>(y);
    for (size_t pixel = 0; pixel < columns_.size(); ++pixel) {
      const auto [first, end] = columns_[pixel];
      int sum = 0;
      for (int x = first; x < end; ++x) sum += sums_[x];
      const auto samples = static_cast<float>((end - first) * (rows.end - rows.first));
      means_[pixel] = (static_cast<float>(sum) / samples - zero_) * gain_;
    }
    return means_;
  }

 private:
  template <class Sample>
  void add_row(int y) {
    const Sample* const samples = picture_.plane(plane_).row<Sample>(y);
    int* const sums = sums_.data();
    for (int x = columns_.front().first, end = columns_.back().end; x < end; ++x) sums[x] += samples[x];
  }

  const Picture& picture_;
  int plane_;
  int shrink_;
  float zero_ = 0;
  float gain_ = 0;
  std::vector<Span> columns_;
  std::vector<int> sums_;
  std::vector<float> means_;
};

struct LumaWeights {
  float red;
  float blue;
};

// The matrix of untagged video is guessed from its size, as players do.
LumaWeights weights_of(const video::Colour& colour, const Format& format) {
  if (colour.matrix.starts_with("bt2020") || (colour.matrix.empty() && colour.hdr()))
    return {0.2627F, 0.0593F};
  constexpr int kLeastHdWidth = 1280;
  constexpr int kMostSdHeight = 576;
  const bool standard_definition = colour.matrix.empty()
                                       ? format.width < kLeastHdWidth && format.height <= kMostSdHeight
                                       : colour.matrix == "bt470bg" || colour.matrix == "smpte170m";
  return standard_definition ? LumaWeights{0.299F, 0.114F} : LumaWeights{0.2126F, 0.0722F};
}

}  // namespace

Image to_rgb(const Picture& picture, const video::Colour& colour, const video::Window& window, int shrink) {
  const LumaWeights weights = weights_of(colour, picture.format());
  const float inverse_green = 1 / (1 - weights.red - weights.blue);
  std::optional<ToneMapping> tone_mapping;
  if (colour.hdr()) tone_mapping.emplace(colour);
  const auto rows_of = [&](int plane) { return PlaneRows(picture, plane, colour.range, window, shrink); };
  std::array planes{rows_of(0), rows_of(1), rows_of(2)};

  Image image(divide_up(window.width, shrink), divide_up(window.height, shrink));
  uint8_t* next = image.rgb.data();
  for (int y = window.top; y < window.top + window.height; y += shrink) {
    const std::span<const float> luma = planes[0].means_from(y);
    const std::span<const float> cb = planes[1].means_from(y);
    const std::span<const float> cr = planes[2].means_from(y);
    for (size_t x = 0; x < luma.size(); ++x) {
      const float red = luma[x] + 2 * (1 - weights.red) * cr[x];
      const float blue = luma[x] + 2 * (1 - weights.blue) * cb[x];
      Rgb rgb{red, (luma[x] - weights.red * red - weights.blue * blue) * inverse_green, blue};
      if (tone_mapping) rgb = tone_mapping->apply(rgb);
      for (const float value : rgb) *next++ = to_byte(value);
    }
  }
  return image;
}

}  // namespace lockstep::report
