// Counts the codes in each window of one scale, and turns the counts into banding values.
//
// A table holds, for each code and column, the count in that column's window at the current row. Flat areas
// are runs of equal keys, so rows are reduced to lists of runs. A run enters the table, is scored and leaves
// with a few vector operations each time, and the samples that the mask leaves out cost nothing.
#if defined(LOCKSTEP_CAMBI_WINDOWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_CAMBI_WINDOWS_INL_H
#undef LOCKSTEP_CAMBI_WINDOWS_INL_H
#else
#define LOCKSTEP_CAMBI_WINDOWS_INL_H
#endif

#include <vector>

#include "metrics/cambi/cpu/values-inl.h"
#include "simd/padded_row.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::cambi::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

constexpr int kCodeLanes = 2 * kLanes;

class Windows {
 public:
  Windows(const Analysis& analysis, Size size, const float* reciprocals)
      : size_(size),
        window_(analysis.window),
        reach_(analysis.visibility.largest_step()),
        centres_(analysis.visibility.centres()),
        counted_{std::max(centres_.first - reach_, 0), std::min(centres_.last + reach_, kMaxCode)},
        reciprocals_(reciprocals),
        run_vectors_(1 + divide_up(window_ - 1, kRunLanes)),
        // The pitch is an odd number of cache lines, so that the codes spread over the cache's sets.
        pitch_((divide_up(size.width + (run_vectors_ + 1) * kRunLanes, 32) | 1) * 32),
        counts_(1, (counted_.size() + 2 * reach_) * pitch_),
        prefixes_(1, (kRunLanes + 1) * run_vectors_ * kRunLanes),
        heads_(window_ + 1, size.width),
        lasts_(window_ + 1, size.width),
        run_counts_(window_ + 1),
        packed_(reach_ + 2, size.width),
        packed_values_(1, size.width + kCodeLanes),
        values_(size) {
    int16_t* prefix = prefixes_.row(0);
    for (int length = 0; length <= kRunLanes; ++length) {
      for (int column = 0; column < run_vectors_ * kRunLanes; ++column) {
        *prefix++ = static_cast<int16_t>(
            std::max(std::min(column + 1, length) - std::max(column + 1 - window_, 0), 0));
      }
    }
    for (int step = reach_; step >= 1; --step) {
      const CodeRange codes = analysis.visibility.codes_for(step);
      steps_.push_back({packed_.row(kOthers + step - 1),
                        static_cast<int16_t>(codes.first - counted_.first - 1),
                        static_cast<int16_t>(codes.last - counted_.first + 1),
                        static_cast<int16_t>(step_gain(step)), step_gain(step - 1) < step_gain(step)});
    }
  }

  const Values& values() const { return values_; }

  // `map` is null, or holds zeros and receives each value in its place.
  void start(float* map) {
    values_.clear();
    map_ = map;
  }

  // Takes the rows in order, and overwrites their padding. After the last row the table is empty again.
  void push(int y, int16_t* keys) {
    list_runs(y, keys);
    for (int end = y + 1 < size_.height ? y + 1 : size_.height + window_; y < end; ++y) {
      count_runs<1>(runs_of(y));
      count_runs<-1>(runs_of(y - window_));
      const int centre = y - window_ / 2;
      const Runs runs = runs_of(centre);
      if (runs.count == 0) continue;
      score(reach_ == 4 ? pack_counts<4>(runs) : pack_counts<0>(runs));
      if (map_ != nullptr) unpack_values(runs, map_ + static_cast<size_t>(centre) * size_.width);
    }
  }

 private:
  // Runs are cut at multiples of this.
  static constexpr int kRunLanes = std::min(kCodeLanes, 16);
  static constexpr CappedTag<int16_t, kRunLanes> drun{};
  static constexpr int kLaneBits = 5;

  // These index the rows of `packed_`, which has one row for each step from kOthers on. Codes count from
  // counted_.first.
  enum PackedRow { kCodes, kOwn, kOthers };

  struct Runs {
    // A head has the run's code, and in its low kLaneBits the lane of its first column.
    const uint16_t* heads;
    // Holds each run's last column.
    const uint16_t* lasts;
    int count;
  };

  struct Run {
    Run(const Runs& runs, int index)
        : code(runs.heads[index] >> kLaneBits),
          first_lane(runs.heads[index] & (kRunLanes - 1)),
          end_lane((runs.lasts[index] & (kRunLanes - 1)) + 1),
          block(runs.lasts[index] & ~(kRunLanes - 1)) {}

    ptrdiff_t code;
    ptrdiff_t first_lane;
    ptrdiff_t end_lane;
    // This is the column of lane 0.
    ptrdiff_t block;
  };

  struct Step {
    const int16_t* others;
    // The step counts for the codes strictly between `below` and `above`.
    int16_t below;
    int16_t above;
    int16_t gain;
    bool next_is_weaker;
  };

  Runs runs_of(int y) const {
    if (y < 0 || y >= size_.height) return {};
    const int slot = y % (window_ + 1);
    return {heads_.row(slot), lasts_.row(slot), run_counts_[slot]};
  }

  // The table's columns start a radius left of the plane.
  int16_t* table() const { return counts_.row(0) + ptrdiff_t{reach_} * pitch_; }

  void list_runs(int y, int16_t* keys) {
    const int width = size_.width;
    StoreU(Set(d16, kNotFlat), d16, keys + width);
    const int slot = y % (window_ + 1);
    uint16_t* heads = heads_.row(slot);
    uint16_t* lasts = lasts_.row(slot);
    const V16 first = Set(d16, static_cast<int16_t>(counted_.first));
    const V16 last = Set(d16, static_cast<int16_t>(counted_.last));
    const V16 lanes = And(Iota(d16, 0), Set(d16, kRunLanes - 1));
    const V16 cut_before = VecFromMask(d16, Eq(lanes, Zero(d16)));
    const V16 cut_after = VecFromMask(d16, Eq(lanes, Set(d16, kRunLanes - 1)));
    size_t count = 0;
    for (int x = 0; x < width; x += kCodeLanes) {
      const V16 own = Load(d16, keys + x);
      const auto counted = Eq(Min(Max(own, first), last), own);
      if (AllFalse(d16, counted)) continue;
      const auto starts = AndNot(Eq(Or(LoadU(d16, keys + x - 1), cut_before), own), counted);
      const auto ends = AndNot(Eq(Or(LoadU(d16, keys + x + 1), cut_after), own), counted);
      store_chosen(BitCast(du16, Or(ShiftLeft<kLaneBits>(Sub(own, first)), lanes)), RebindMask(du16, starts),
                   du16, heads + count);
      count += store_chosen(Iota(du16, x), RebindMask(du16, ends), du16, lasts + count);
    }
    run_counts_[slot] = static_cast<int>(count);
  }

  template <int kSign>
  void count_runs(Runs runs) {
    if (run_vectors_ == 2) return count_runs<kSign, 2>(runs);
    if (run_vectors_ == 3) return count_runs<kSign, 3>(runs);
    count_runs<kSign, 0>(runs);
  }

  // A kVectors of 0 means that the number is known only at run time.
  template <int kSign, int kVectors>
  HWY_NOINLINE void count_runs(Runs runs) {
    const int span = (kVectors != 0 ? kVectors : run_vectors_) * kRunLanes;
    const ptrdiff_t pitch = pitch_;
    int16_t* const counts = table();
    const int16_t* const prefixes = prefixes_.row(0);
    for (int i = 0; i < runs.count; ++i) {
      const Run run(runs, i);
      int16_t* row = counts + run.code * pitch + run.block;
      const int16_t* plus = prefixes + (kSign > 0 ? run.end_lane : run.first_lane) * span;
      const int16_t* minus = prefixes + (kSign > 0 ? run.first_lane : run.end_lane) * span;
      _Pragma("GCC unroll 3") for (int x = 0; x < span; x += kRunLanes) {
        Store(Add(Load(drun, row + x), Sub(Load(drun, plus + x), Load(drun, minus + x))), drun, row + x);
      }
    }
  }

  // Copies the counts that each run needs side by side. Each store overwrites the surplus lanes of the one
  // before.
  template <int kReach>
  HWY_NOINLINE int pack_counts(Runs runs) {
    const int reach = kReach != 0 ? kReach : reach_;
    const ptrdiff_t pitch = pitch_;
    const ptrdiff_t packed_pitch = packed_.row(1) - packed_.row(0);
    const int16_t* const counts = table() + window_ / 2;
    int16_t* out = packed_.row(0);
    for (int i = 0; i < runs.count; ++i) {
      const Run run(runs, i);
      const int16_t* own = counts + run.code * pitch + run.block + run.first_lane;
      StoreU(Set(drun, static_cast<int16_t>(run.code)), drun, out + kCodes * packed_pitch);
      StoreU(LoadU(drun, own), drun, out + kOwn * packed_pitch);
      _Pragma("GCC unroll 4") for (int step = 1; step <= reach; ++step) {
        StoreU(Max(LoadU(drun, own + step * pitch), LoadU(drun, own - step * pitch)), drun,
               out + (kOthers + step - 1) * packed_pitch);
      }
      out += run.end_lane - run.first_lane;
    }
    StoreU(Zero(d16), d16, out + kOwn * packed_pitch);
    return static_cast<int>(out - packed_.row(0));
  }

  static HWY_INLINE VF term(VF own, Vec<decltype(du32)> weighted, Vec<decltype(du32)> both,
                            const float* reciprocals) {
    return Mul(Mul(own, ConvertTo(df, BitCast(d32, weighted))),
               GatherIndex(df, reciprocals, BitCast(d32, both)));
  }

  // A step cannot win where one with a greater gain has as many samples, which spares most of the gathers.
  HWY_NOINLINE void score(int samples) {
    const int16_t* const codes = packed_.row(kCodes);
    const int16_t* const owns = packed_.row(kOwn);
    const float* const reciprocals = reciprocals_;
    const std::span<const Step> steps = steps_;
    float* const in_order = map_ != nullptr ? packed_values_.row(0) : nullptr;
    float* const first = values_.end();
    float* next = first;
    ValueSum sum;
    for (int i = 0; i < samples; i += kCodeLanes) {
      const V16 code = Load(d16, codes + i);
      const V16 own = Load(d16, owns + i);
      const VF own_lower = ConvertTo(df, PromoteLowerTo(d32, own));
      const VF own_upper = ConvertTo(df, PromoteUpperTo(d32, own));
      VF lower = Zero(df);
      VF upper = Zero(df);
      V16 most = Zero(d16);
      V16 stronger = Zero(d16);
      for (const Step& step : steps) {
        const V16 other = IfThenElseZero(And(Gt(code, Set(d16, step.below)), Lt(code, Set(d16, step.above))),
                                         Load(d16, step.others + i));
        if (!AllFalse(d16, Gt(other, stronger))) {
          const auto weighted = Mul(BitCast(du16, other), Set(du16, step.gain));
          const auto both = BitCast(du16, Add(own, other));
          lower = Max(lower, term(own_lower, PromoteLowerTo(du32, weighted), PromoteLowerTo(du32, both),
                                  reciprocals));
          upper = Max(upper, term(own_upper, PromoteUpperTo(du32, weighted), PromoteUpperTo(du32, both),
                                  reciprocals));
        }
        most = Max(most, other);
        if (step.next_is_weaker) stronger = most;
      }
      if (in_order != nullptr) {
        Store(lower, df, in_order + i);
        Store(upper, df, in_order + i + kLanes);
      }
      sum.add(lower);
      sum.add(upper);
      next += store_chosen(lower, Gt(lower, Zero(df)), df, next);
      next += store_chosen(upper, Gt(upper, Zero(df)), df, next);
    }
    values_.extend(next - first, sum);
  }

  void unpack_values(Runs runs, float* row) const {
    const float* values = packed_values_.row(0);
    for (int i = 0; i < runs.count; ++i) {
      const Run run(runs, i);
      for (ptrdiff_t lane = run.first_lane; lane < run.end_lane; ++lane) row[run.block + lane] = *values++;
    }
  }

  Size size_;
  int window_;
  // The reach is the largest step.
  int reach_;
  CodeRange centres_;
  CodeRange counted_;
  const float* reciprocals_;
  // The windows of one run can cover this many vectors.
  int run_vectors_;
  int pitch_;
  simd::PaddedRows<int16_t> counts_;
  // For each n, this says how many of a block's first n columns lie in each window.
  simd::PaddedRows<int16_t> prefixes_;
  // `heads_`, `lasts_` and `run_counts_` are rings of rows.
  simd::PaddedRows<uint16_t> heads_;
  simd::PaddedRows<uint16_t> lasts_;
  std::vector<int> run_counts_;
  simd::PaddedRows<int16_t> packed_;
  simd::PaddedRows<float> packed_values_;
  // The largest step comes first.
  std::vector<Step> steps_;
  Values values_;
  float* map_ = nullptr;
};

}  // namespace lockstep::cambi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
