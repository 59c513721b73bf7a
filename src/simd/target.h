// The instruction sets that the CPU paths are compiled for.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace lockstep::simd {

// kPlain runs a metric's scalar definition. Later entries are faster.
enum class Target { kPlain, kNeon, kSse4, kAvx2, kAvx512, kAvx512Icl };

std::string_view name(Target target);

// Lists the targets that this build has and this processor runs, slowest first.
std::vector<Target> available_targets();

// Returns the fastest available target that libvmaf's `cpumask` allows.
Target best_target(uint64_t cpumask);

// Returns a mask under which `target` is the fastest one allowed.
uint64_t cpumask_for(Target target);

}  // namespace lockstep::simd
