// A row of the first level: the channels of a video's last frames, filtered in time. Each frame is converted
// anew, since keeping it in floats would take 3.4 GB at 2160p and 60 fps.
#if defined(LOCKSTEP_CVVDP_TIME_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_CVVDP_TIME_INL_H
#undef LOCKSTEP_CVVDP_TIME_INL_H
#else
#define LOCKSTEP_CVVDP_TIME_INL_H
#endif

#include "core/borders.h"
#include "metrics/colour/light-inl.h"
#include "metrics/cvvdp/cvvdp.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::cvvdp::HWY_NAMESPACE {

using namespace colour::HWY_NAMESPACE;

HWY_INLINE Real multiply_add(Real a, Real b, Real c) { return fused(a, b, c); }

#include "metrics/colour/light.kernel"
#include "metrics/powers.kernel"
// The includes below need the formulas above, so the order matters.
#include "metrics/cvvdp/light.kernel"

using ChannelRows = std::array<float*, kChannels>;

// Approximates the sRGB curve with a relative error within 2e-6. A CPU converts frames twice as fast with
// this as with the table. The coefficients are a minimax fit from scripts/fit_polynomials.py.
HWY_INLINE Real srgb_by_polynomial(Real coded) {
  static constexpr std::array kFromHighest{-0.46472308F, 2.3901794F,   -5.3540597F,  6.9152093F,
                                           -5.7934046F,  3.4310083F,   -1.6418871F,  1.0116842F,
                                           0.46894935F,  0.036205955F, 0.0008360764F};
  Real sum = kFromHighest[0];
  UNROLL
  for (size_t i = 1; i < std::tuple_size_v<decltype(kFromHighest)>; ++i)
    sum = fused(sum, coded, kFromHighest[i]);
  return pick(coded > 0.04045F, sum, coded * (1 / 12.92F));
}

class TemporalFilter {
 public:
  TemporalFilter(const Format& format, const VisibilityMeasure::Shared& shared)
      : format_(format),
        model_(shared.display_model(format.depth)),
        taps_(temporal_taps(shared.frame_rate)),
        rows_(5, format.width) {}

  // `picture_at(age)` gives the video's pictures.
  template <class PictureAt>
  void filter_row(PictureAt picture_at, int y, const ChannelRows& sums) const {
    for (float* row : sums) std::fill_n(row, round_up(format_.width, kLanes), 0.0F);
    for (int age = 0; age < std::ssize(taps_); ++age) {
      format_.depth > 8 ? add_frame<uint16_t>(picture_at(age), y, taps_[age], sums)
                        : add_frame<uint8_t>(picture_at(age), y, taps_[age], sums);
    }
  }

 private:
  template <class Sample>
  static HWY_INLINE Real load_floats(const Sample* row, int x, int width) {
    return ConvertTo(df, load_widened(row + x, width - x));
  }

  // Loads a row of chroma that is interpolated down, but not yet across.
  template <class Sample>
  HWY_NOINLINE void load_chroma(const Picture& picture, int plane, int y, float* to) const {
    const Display display = model_.display;
    const int width = picture.width(plane);
    const bool halved = format_.shift_y(plane) != 0;
    const auto row_at = [&](int row) {
      return picture.plane(plane).row<const Sample>(clamp_index(row, picture.height(plane)));
    };
    const Sample* const own = row_at(halved ? y / 2 : y);
    const Sample* const farther = row_at(halved ? farther_chroma(y) : y);
    for (int x = 0; x < width; x += kLanes)
      store(interpolated(limited_chroma(load_floats(own, x, width), display),
                         limited_chroma(load_floats(farther, x, width), display)),
            to + x);
    to[-1] = to[0];
    to[width] = to[width + 1] = to[width - 1];
  }

  template <class Sample>
  HWY_NOINLINE HWY_FLATTEN void add_frame(const Picture& picture, int y,
                                          const std::array<float, kChannels> taps,
                                          const ChannelRows sums) const {
    const std::array chroma{rows_.row(0), rows_.row(1)};
    for (const int plane : {1, 2}) load_chroma<Sample>(picture, plane, y, chroma.at(plane - 1));
    const Display display = model_.display;
    const Sample* const luma = picture.plane(0).row<const Sample>(y);
    const int width = format_.width;
    const bool halved = format_.shift_x(1) != 0;

    // These indices count from the chroma sample before a vector's first.
    const V32 pixels = Iota(d32, 0);
    const auto own = IndicesFromVec(df, Add(ShiftRight<1>(pixels), Set(d32, 1)));
    const auto farther =
        IndicesFromVec(df, Add(ShiftRight<1>(pixels), ShiftLeft<1>(And(pixels, Set(d32, 1)))));
    const auto chroma_at = [&](const float* row, int x) HWY_ATTR {
      if (!halved) return load(row + x);
      const VF samples = LoadU(df, row + (x >> 1) - 1);
      return interpolated(TableLookupLanes(samples, own), TableLookupLanes(samples, farther));
    };
    const auto positions = [&](int x, const Matrix& matrix) HWY_ATTR {
      return curve_positions(limited_level(load_floats(luma, x, width), display), chroma_at(chroma[0], x),
                             chroma_at(chroma[1], x), matrix);
    };
    const auto add = [&](int x, const Triple& channels) HWY_ATTR {
      UNROLL
      for (int c = 0; c < kChannels; ++c)
        store(fused(taps[c], channels.at[c % kTransient], load(sums[c] + x)), sums[c] + x);
    };
    if (display.curve != kSrgb) {
      return for_each_light<light_between>(
          model_.curve, width, [&](int x) HWY_ATTR { return positions(x, display.matrix); },
          [&](int x, const Triple& light)
              HWY_ATTR { add(x, to_channels(shown_in_hdr(light, display), display)); });
    }

    // Short loops keep more vectors in flight than one that waits for each polynomial.
    Matrix to_coded = display.matrix;
    to_coded.steps = 1;
    const float black = model_.curve.front().value;
    const float range = model_.curve.back().value - black;
    const std::array rgb{rows_.row(2), rows_.row(3), rows_.row(4)};
    for (int x = 0; x < width; x += kLanes) {
      const Triple coded = positions(x, to_coded);
      UNROLL
      for (int i = 0; i < 3; ++i) store(coded.at[i], rgb[i] + x);
    }
    for (float* const row : rgb) {
      for (int x = 0; x < width; x += kLanes)
        store(fused(srgb_by_polynomial(load(row + x)), range, black), row + x);
    }
    for (int x = 0; x < width; x += kLanes)
      add(x, to_channels(triple(load(rgb[0] + x), load(rgb[1] + x), load(rgb[2] + x)), display));
  }

  Format format_;
  DisplayModel model_;
  std::vector<std::array<float, kChannels>> taps_;
  // The rows are Cb and Cr, and then R, G and B.
  simd::PaddedRows<float> rows_;
};

}  // namespace lockstep::cvvdp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
