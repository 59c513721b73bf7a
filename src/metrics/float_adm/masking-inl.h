// Splits and weighs a row of coefficients, and masks the restored and the added part by each other.
//
// Direction 0 is the restored part masked by the added one, direction 1 the reverse.
#if defined(LOCKSTEP_FLOAT_ADM_MASKING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_FLOAT_ADM_MASKING_INL_H
#undef LOCKSTEP_FLOAT_ADM_MASKING_INL_H
#else
#define LOCKSTEP_FLOAT_ADM_MASKING_INL_H
#endif

#include "metrics/adm/rings-inl.h"
#include "metrics/float_adm/powers-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::float_adm::HWY_NAMESPACE {

using namespace lockstep::adm::HWY_NAMESPACE;

// Masks one distorted picture for one Variant.
class Masking {
 public:
  Masking(const Scale& geometry, const BandWeights<float>& weights, const Measure::Variant& variant)
      : rings_(geometry), weights_(weights), variant_(variant) {}

  HWY_NOINLINE void weigh(std::array<float*, 3> reference_rows, std::array<float*, 3> distorted_rows, int y) {
    const VF weights[2] = {Set(df, weights_.straight), Set(df, weights_.diagonal)};
    const float gain_limit = variant_.gain_limit;
    Own* own[2] = {rings_.own(0, y), rings_.own(1, y)};
    float* sides[2] = {rings_.sides(0, y), rings_.sides(1, y)};
    const size_t count = rings_.inside().size();
    for (size_t i = 0; i < count; ++i) {
      VF reference[3];
      VF distorted[3];
      UNROLL
      for (int band = 0; band < 3; ++band) {
        reference[band] = LoadU(df, reference_rows[band] + i * kLanes);
        distorted[band] = LoadU(df, distorted_rows[band] + i * kLanes);
      }
      VF gain = Set(df, 1);
      if (gain_limit != 1) gain = IfThenElse(aligned(reference, distorted), Set(df, gain_limit), gain);

      VF magnitudes[2][3];
      UNROLL
      for (int band = 0; band < 3; ++band) {
        const VF restored = median_with_zero(Mul(reference[band], gain), distorted[band]);
        magnitudes[0][band] = Abs(Mul(restored, weights[band / 2]));
        magnitudes[1][band] = Abs(Mul(Sub(distorted[band], restored), weights[band / 2]));
      }
      UNROLL
      for (int part = 0; part < 2; ++part) {
        UNROLL
        for (int band = 0; band < 3; ++band) own[part][i].magnitude[band].store(magnitudes[part][band]);
        Store(Add(Add(magnitudes[part][0], magnitudes[part][1]), magnitudes[part][2]), df,
              sides[1 - part] + i * kLanes);
      }
    }
    rings_.fold_sides(y);
  }

  template <class Sum>
  HWY_NOINLINE void add_energies(const Sum& empty, int direction, int y, std::array<Tally, 3>& tallies) {
    const VF share = Set(df, variant_.mask_share);
    const float* above = rings_.sides(direction, y - 1);
    const float* level = rings_.sides(direction, y);
    const float* below = rings_.sides(direction, y + 1);
    const Own* own = rings_.own(direction, y);
    const std::span<const Cell<float>> inside = rings_.inside();
    add_powers(empty, inside.size(), tallies, [&](int index, VF(&visible)[3]) HWY_ATTR {
      const auto column = [&](int x) HWY_ATTR {
        return Add(Add(LoadU(df, above + x), LoadU(df, level + x)), LoadU(df, below + x));
      };
      const int x = index * kLanes;
      const VF box = Add(Add(column(x - 1), column(x)), column(x + 1));
      const VF threshold = Mul(Add(box, Load(df, level + x)), share);
      UNROLL
      for (int band = 0; band < 3; ++band) {
        visible[band] =
            And(Max(Sub(own[index].magnitude[band].load(), threshold), Zero(df)), inside[index].load());
      }
    });
  }

 private:
  struct Own {
    // These are the magnitudes of the part that is masked.
    Cell<float> magnitude[3];
  };

  static HWY_INLINE VF dot(const VF (&a)[3], const VF (&b)[3]) {
    return Add(Mul(a[0], b[0]), Mul(a[1], b[1]));
  }

  static HWY_INLINE Mask<decltype(df)> aligned(const VF (&reference)[3], const VF (&distorted)[3]) {
    const VF along = dot(reference, distorted);
    const VF bound = Mul(Mul(Set(df, kCosineSquared), dot(reference, reference)), dot(distorted, distorted));
    return And(Ge(along, Zero(df)), Ge(Mul(along, along), bound));
  }

  MaskRings<float, Own> rings_;
  BandWeights<float> weights_;
  Measure::Variant variant_;
};

}  // namespace lockstep::float_adm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
