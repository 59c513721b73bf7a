// One scale of Butteraugli, streamed: rows of the cones' signals go in, and rows of the map come out some way
// behind. Each blur takes a few rows at a time from a ring, as soon as the one before has made those that it
// needs.
#if defined(LOCKSTEP_BUTTERAUGLI_SCALE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_BUTTERAUGLI_SCALE_INL_H
#undef LOCKSTEP_BUTTERAUGLI_SCALE_INL_H
#else
#define LOCKSTEP_BUTTERAUGLI_SCALE_INL_H
#endif

#include "core/borders.h"
#include "metrics/blur/rows-inl.h"
#include "metrics/butteraugli/butteraugli.h"
#include "metrics/colour/light-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::butteraugli::HWY_NAMESPACE {

using namespace blur::HWY_NAMESPACE;
using namespace colour::HWY_NAMESPACE::exact;
#include "metrics/butteraugli/formulas.kernel"

struct LinePlace {
  // Points to the pixel's own row, in an array that also has the rows above and below.
  const float* const* rows;
  int x;
};
HWY_INLINE Real line_sample(LinePlace place, int x, int y) {
  return load_unaligned(place.rows[y] + place.x + x);
}

#include "metrics/butteraugli/lines.kernel"

using TwoRows = std::array<float*, 2>;

HWY_INLINE Band load_band(const TwoRows& rows, int x) {
  return band_of(load(rows[0] + x), load(rows[1] + x));
}
HWY_INLINE void store_band(const Band& band, const TwoRows& rows, int x) {
  store(band.x, rows[0] + x);
  store(band.y, rows[1] + x);
}

// The rings of several planes.
class Rings {
 public:
  Rings(int planes, int rows, int width, int height) {
    for (int i = 0; i < planes; ++i) rings_.emplace_back(rows, width, height);
  }

  const RowRing& operator[](int plane) const { return rings_[plane]; }
  TwoRows two(int y, int first = 0) const { return {rings_[first].row(y), rings_[first + 1].row(y)}; }
  ThreeRows three(int y) const { return {rings_[0].row(y), rings_[1].row(y), rings_[2].row(y)}; }

 private:
  std::vector<RowRing> rings_;
};

class Scale {
 public:
  Scale(int width, int height, int others)
      : width_(width),
        height_(height),
        columns_(3 * kRowsTogether, width),
        bands_(4, kRowsTogether, width, height),
        outside_(1, width),
        fast_(1, width) {
    for (int i = 0; i <= others; ++i) pictures_.emplace_back(width, height, i > 0);
    for (int step = 0; step < kSteps; ++step) {
      gains_across_.at(step) = border_gains(kStepTaps.at(step), width);
      gains_down_.at(step) = border_gains(kStepTaps.at(step), height);
    }
    std::fill_n(outside_.row(0) - kMaskReach, width + kLanes + 2 * kMaskReach, kOutsideTexture);
  }

  // The reference is picture 0. Only the last three rows are kept.
  ThreeRows cones(size_t picture, int y) const { return pictures_[picture].cones.three(y); }

  // Call this once every picture has row `y` of its cones.
  void take_row(int y) {
    if (y == 0) finished_ = 0;
    for (const Planes& picture : pictures_) surround_across(picture, y);
    const bool last = y == height_ - 1;
    for (int row = std::max(y - kSurroundRadius, 0); row <= (last ? y : y - kSurroundRadius); ++row) {
      for (const Planes& picture : pictures_) adapt(picture, row);
      if (row % kRowsTogether == kRowsTogether - 1) advance(row + 1 - kRowsTogether);
    }
    for (int top = height_ - height_ % kRowsTogether; last && finished_ < height_; top += kRowsTogether)
      advance(top);
  }

  int finished_rows() const { return finished_; }
  const float* map_row(size_t picture, int y) const { return pictures_[picture].map.row(y); }

 private:
  // These say how many rows each step lies behind the opponent colours.
  static constexpr int kLowLag = kLowRadius;
  static constexpr int kMiddleLag = kLowLag + kMiddleRadius;
  static constexpr int kFineLag = kMiddleLag + kFineRadius;
  static constexpr int kTextureLag = kFineLag + kTextureRadius;
  static constexpr int kMapLag = kTextureLag + kMaskReach;

  // The full scale's map waits for the half scale's, whose lag counts twice.
  static constexpr int kMapRows = 2 * (kMapLag + kSurroundRadius + kRowsTogether + 1);

  struct Planes {
    Planes(int width, int height, bool is_distorted)
        : distorted(is_distorted),
          cones(3, kSurroundRadius + 1, width, height),
          surroundings(3, 2 * kSurroundRadius + 1, width, height),
          opponent(3, kRowsTogether + 2 * kLowRadius, width, height),
          detail(distorted ? 3 : 2, kRowsTogether + 2 * kMiddleRadius, width, height),
          rest(2, kRowsTogether + 2 * kFineRadius, width, height),
          unblurred(1, kRowsTogether + 2 * kTextureRadius, width, height),
          texture(kRowsTogether + 2 * kMaskReach, width, height),
          slow(kRowsTogether + kMapLag - kLowLag, distorted ? width : 0, height),
          fast(kRowsTogether + kMapLag - kMiddleLag, distorted ? width : 0, height),
          errors(distorted ? kLineBands : 0, kRowsTogether + kMapLag - kMiddleLag + kLineReach, width,
                 height),
          map(kMapRows, distorted ? width : 0, height) {}

    bool distorted;
    Rings cones;
    // The surroundings are blurred along the rows only.
    Rings surroundings;
    Rings opponent;
    Rings detail;
    Rings rest;
    Rings unblurred;
    RowRing texture;
    RowRing slow;
    RowRing fast;
    // These errors are summed along lines.
    Rings errors;
    RowRing map;
  };

  // One row of a step's blurs, after the pass down the columns.
  template <size_t kTaps>
  struct BlurredRow {
    HWY_INLINE Real at(int plane, int x) const {
      return made_whole(weigh_across(taps, rows[plane] + x), load_unaligned(gains_across + x), gain_down);
    }

    const std::array<float, kTaps>& taps;
    ThreeRows rows;
    const float* gains_across;
    float gain_down;
  };

  HWY_NOINLINE void surround_across(const Planes& picture, int y) const {
    for (int cone = 0; cone < 3; ++cone) {
      float* const from = picture.cones[cone].row(y);
      float* const to = picture.surroundings[cone].row(y);
      for (const int x : {-2, -1, width_, width_ + 1}) from[x] = from[mirror_with_edge(x, width_)];
      for (int x = 0, width = width_; x < width; x += kLanes)
        store(weigh_across(kSurroundTaps, from + x), to + x);
    }
  }

  HWY_NOINLINE void adapt(const Planes& picture, int y) const {
    const auto window_of = [&](int cone) {
      return RowWindow<kSurroundTaps.size()>(
          y, [&](int row) { return picture.surroundings[cone].row(mirror_with_edge(row, height_)); });
    };
    const std::array windows{window_of(0), window_of(1), window_of(2)};
    const ThreeRows cones = picture.cones.three(y);
    const ThreeRows to = picture.opponent.three(y);
    const float* const wanted_b = picture.distorted ? pictures_[0].opponent[2].row(y) : nullptr;
    for (int x = 0, width = width_; x < width; x += kLanes) {
      Triple around;
      UNROLL
      for (int cone = 0; cone < 3; ++cone) around.at[cone] = windows[cone].weigh_down(kSurroundTaps, x);
      Triple opponent = to_opponent(load_triple(cones, x), around);
      if (wanted_b != nullptr) opponent.at[2] = load(wanted_b + x) - opponent.at[2];
      store_triple(opponent, to, x);
    }
  }

  // Each step takes the reference first, which leaves its bands for the others to compare with.
  void advance(int top) {
    for (const Planes& picture : pictures_)
      run_step(kLowStep, kLowTaps, picture.opponent, picture.distorted ? 3 : 2, top - kLowLag, picture,
               &Scale::take_low_band);
    for (const Planes& picture : pictures_)
      run_step(kMiddleStep, kMiddleTaps, picture.detail, picture.distorted ? 3 : 2, top - kMiddleLag, picture,
               &Scale::take_middle_band);
    for (const Planes& picture : pictures_)
      run_step(kFineStep, kFineTaps, picture.rest, 2, top - kFineLag, picture, &Scale::take_fine_bands);
    for (const Planes& picture : pictures_)
      run_step(kTextureStep, kTextureTaps, picture.unblurred, 1, top - kTextureLag, picture,
               &Scale::take_texture);
    for (; finished_ < std::min(top - kMapLag + kRowsTogether, height_); ++finished_) {
      for (const Planes& picture : std::span(pictures_).subspan(1)) make_map_row(picture, finished_);
    }
  }

  template <size_t kTaps>
  void run_step(int step, const std::array<float, kTaps>& taps, const Rings& inputs, int planes, int top,
                const Planes& picture,
                void (Scale::*take)(const Planes&, int, BlurredRow<kTaps>) const) const {
    if (top + kRowsTogether <= 0 || top >= height_) return;
    for (int plane = 0; plane < planes; ++plane) {
      blur_down(taps, RowWindow<kTaps, kRowsTogether>(top, [&](int y) { return inputs[plane].row(y); }),
                width_, columns_, plane * kRowsTogether);
    }
    for (int y = std::max(top, 0); y < std::min(top + kRowsTogether, height_); ++y) {
      const ThreeRows rows{columns_.row(y - top), columns_.row(kRowsTogether + y - top),
                           columns_.row(2 * kRowsTogether + y - top)};
      for (float* row : rows) std::fill_n(row + width_, kLanes, 0.0F);
      (this->*take)(picture, y, {taps, rows, gains_across_.at(step).data(), gains_down_.at(step)[y]});
    }
  }

  HWY_NOINLINE void take_low_band(const Planes& picture, int y,
                                  const BlurredRow<kLowTaps.size()> blurred) const {
    const bool distorted = picture.distorted;
    const ThreeRows opponent = picture.opponent.three(y);
    const TwoRows detail = picture.detail.two(y);
    float* const detail_b = distorted ? picture.detail[2].row(y) : nullptr;
    const TwoRows wanted = bands_.two(y);
    float* const slow = picture.slow.row(y);
    for (int x = 0, width = width_; x < width; x += kLanes) {
      const Band low = band_of(blurred.at(0, x), blurred.at(1, x));
      store_band(band_of(load(opponent[0] + x) - low.x, load(opponent[1] + x) - low.y), detail, x);
      if (!distorted) {
        store_band(low, wanted, x);
        continue;
      }
      const Real b = blurred.at(2, x);
      store(load(opponent[2] + x) - b, detail_b + x);
      store(low_error(load_band(wanted, x), low, b), slow + x);
    }
  }

  HWY_NOINLINE void take_middle_band(const Planes& picture, int y,
                                     const BlurredRow<kMiddleTaps.size()> blurred) const {
    const bool distorted = picture.distorted;
    const TwoRows detail = picture.detail.two(y);
    const TwoRows rest = picture.rest.two(y);
    const TwoRows wanted = bands_.two(y);
    const TwoRows errors = distorted ? picture.errors.two(y) : TwoRows();
    float* const fast = picture.fast.row(y);
    for (int x = 0, width = width_; x < width; x += kLanes) {
      const Band soft = band_of(blurred.at(0, x), blurred.at(1, x));
      const Band middle = middle_band(soft);
      store_band(rest_of(load_band(detail, x), soft), rest, x);
      if (!distorted) {
        store_band(middle, wanted, x);
        continue;
      }
      store(middle_error(load_band(wanted, x), middle, blurred.at(2, x)), fast + x);
      store_band(middle_line_errors(load_band(wanted, x), middle), errors, x);
    }
  }

  HWY_NOINLINE void take_fine_bands(const Planes& picture, int y,
                                    const BlurredRow<kFineTaps.size()> blurred) const {
    const bool distorted = picture.distorted;
    const TwoRows rest = picture.rest.two(y);
    float* const texture = picture.unblurred[0].row(y);
    const std::array wanted{bands_.two(y), bands_.two(y, 2)};
    const std::array to = distorted ? std::array{picture.errors.two(y, 2), picture.errors.two(y, 4)} : wanted;
    float* const fast = picture.fast.row(y);
    for (int x = 0, width = width_; x < width; x += kLanes) {
      FineBands bands = fine_bands(load_band(rest, x), band_of(blurred.at(0, x), blurred.at(1, x)));
      store(unblurred_texture(bands), texture + x);
      if (distorted) {
        const FineBands reference{load_band(wanted[0], x), load_band(wanted[1], x)};
        store(with_fine_error(load(fast + x), reference.fine, bands.fine), fast + x);
        bands = fine_line_errors(reference, bands);
      }
      store_band(bands.fine, to[0], x);
      store_band(bands.finest, to[1], x);
    }
    for (int band = 0; band < kLineBands && distorted; ++band)
      std::fill_n(picture.errors[band].row(y) + width_, kLanes, 0.0F);
  }

  HWY_NOINLINE void take_texture(const Planes& picture, int y,
                                 const BlurredRow<kTextureTaps.size()> blurred) const {
    float* const texture = picture.texture.row(y);
    for (int x = 0, width = width_; x < width; x += kLanes) store(blurred.at(0, x), texture + x);
    std::fill_n(texture - kMaskReach, kMaskReach, kOutsideTexture);
    std::fill_n(texture + width_, kMaskReach, kOutsideTexture);
  }

  template <bool kDense>
  HWY_NOINLINE void add_lines(const RowRing& errors, int y, const float* before) const {
    const RowWindow<kLineReach + 1> window(y, [&](int row) { return errors.row(row); });
    float* const fast = fast_.row(0);
    for (int x = 0, width = width_; x < width; x += kLanes) {
      const LinePlace place{&window.rows[kLineReach], x};
      store(kDense ? with_dense_lines(load(before + x), place) : with_sparse_lines(load(before + x), place),
            fast + x);
    }
  }

  HWY_NOINLINE void make_map_row(const Planes& picture, int y) const {
    const float* const fast = fast_.row(0);
    for (int band = 0; band < kFirstDenseBand; ++band)
      add_lines</*kDense=*/false>(picture.errors[band], y, band == 0 ? picture.fast.row(y) : fast);
    for (int band = kFirstDenseBand; band < kLineBands; ++band)
      add_lines</*kDense=*/true>(picture.errors[band], y, fast);

    const auto wanted_at = [&](int row) -> const float* {
      return row >= 0 && row < height_ ? pictures_[0].texture.row(row) : outside_.row(0);
    };
    const std::array wanted{wanted_at(y - kMaskReach), wanted_at(y), wanted_at(y + kMaskReach)};
    const float* const got = picture.texture.row(y);
    const float* const slow = picture.slow.row(y);
    float* const map = picture.map.row(y);
    for (int x = 0, width = width_; x < width; x += kLanes) {
      const Real own = load(wanted[1] + x);
      Triple least = own_textures(own);
      UNROLL
      for (int i = 0; i < 9; ++i) {
        if (i != 4)
          least =
              with_neighbour(least, load_unaligned(wanted[i / 3] + x + (i % 3 - 1) * ptrdiff_t{kMaskReach}));
      }
      store(masked_distance(load(fast + x), load(slow + x), own, load(got + x), least), map + x);
    }
  }

  int width_;
  int height_;
  int finished_ = 0;
  std::vector<Planes> pictures_;
  std::array<std::vector<float>, kSteps> gains_across_;
  std::array<std::vector<float>, kSteps> gains_down_;
  // Holds a step's planes after the blur down the columns.
  simd::PaddedRows<float> columns_;
  // Holds the reference's bands of the present step.
  Rings bands_;
  simd::PaddedRows<float> outside_;
  simd::PaddedRows<float> fast_;
};

}  // namespace lockstep::butteraugli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
