// The rows between weighing and masking, in adm and float_adm.
#if defined(LOCKSTEP_ADM_RINGS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_ADM_RINGS_INL_H
#undef LOCKSTEP_ADM_RINGS_INL_H
#else
#define LOCKSTEP_ADM_RINGS_INL_H
#endif

#include <span>
#include <vector>

#include "metrics/adm/lanes-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::adm::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// Keeps what a row's energies need from the row and its neighbours, in lanes of T. Rows start left of the
// core. `Own` is what a vector of positions keeps for its own use.
template <class T, class Own>
class MaskRings {
 public:
  explicit MaskRings(const Scale& geometry)
      : geometry_(geometry),
        span_(ringed_core(geometry.x)),
        inside_(core_mask<T>(geometry.x)),
        own_(4 * inside_.size()),
        sides_(8, span_.size()) {}

  std::span<const Cell<T>> inside() const { return inside_; }
  Own* own(int direction, int y) { return own_.data() + (2 * (y & 1) + direction) * inside_.size(); }

  // Returns what each position adds to its neighbours' thresholds.
  T* sides(int direction, int y) const { return sides_[4 * direction + ring_row(y, geometry_.y.size)]; }

  void fold_sides(int y) const {
    for (int direction = 0; direction < 2; ++direction)
      fold_row(sides(direction, y), span_, geometry_.x.size);
  }

 private:
  Scale geometry_;
  Range span_;
  std::vector<Cell<T>> inside_;
  std::vector<Own> own_;
  Rows<T> sides_;
};

}  // namespace lockstep::adm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
