#include "simd/target.h"

#include <hwy/targets.h>

#include <array>

namespace lockstep::simd {
namespace {

struct Description {
  Target target;
  std::string_view name;
  int64_t highway_bit;
  // Any of these bits in a cpumask forbids the target.
  uint64_t needs;
};

constexpr std::array<Description, 6> kTargets{{
    {Target::kPlain, "scalar", 0, 0},
    {Target::kNeon, "NEON", HWY_NEON_WITHOUT_AES, 1},
    {Target::kSse4, "SSE4", HWY_SSE4, 7},
    {Target::kAvx2, "AVX2", HWY_AVX2, 15},
    {Target::kAvx512, "AVX-512", HWY_AVX3, 31},
    {Target::kAvx512Icl, "AVX-512 ICL", HWY_AVX3_DL, 63},
}};

const Description& describe(Target target) { return kTargets.at(static_cast<size_t>(target)); }

}  // namespace

std::string_view name(Target target) { return describe(target).name; }

std::vector<Target> available_targets() {
  static const int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
  std::vector<Target> targets;
  for (const Description& entry : kTargets) {
    if ((usable & entry.highway_bit) == entry.highway_bit) targets.push_back(entry.target);
  }
  return targets;
}

Target best_target(uint64_t cpumask) {
  Target best = Target::kPlain;
  for (const Target target : available_targets()) {
    if ((describe(target).needs & cpumask) == 0) best = target;
  }
  return best;
}

uint64_t cpumask_for(Target target) { return ~describe(target).needs; }

}  // namespace lockstep::simd
