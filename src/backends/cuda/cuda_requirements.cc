#include "backends/cuda/cuda_requirements.h"

#include <cuda.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ranges>
#include <utility>
#include <vector>

namespace lockstep::cuda {
namespace {

// The kernels multiply 8-bit matrices, which came with Turing.
constexpr int kLeastCapability = 75;

// Maps each version of CUDA to the branch of the driver that came with it.
constexpr auto kDriverBranches = std::to_array<std::pair<int, int>>({{12000, 525},
                                                                     {12010, 530},
                                                                     {12020, 535},
                                                                     {12030, 545},
                                                                     {12040, 550},
                                                                     {12050, 555},
                                                                     {12060, 560},
                                                                     {12080, 570},
                                                                     {12090, 575},
                                                                     {13000, 580}});

// One of nvcc's targets. The suffix "a" ties its code to that very capability, and "f" to its major version.
struct Target {
  int capability = 0;
  std::string_view suffix;

  bool serves(int gpu, bool as_ptx) const {
    if (suffix == "a") return gpu == capability;
    return gpu >= capability && ((as_ptx && suffix.empty()) || gpu / 10 == capability / 10);
  }
};

std::vector<Target> parse_targets(std::string_view list) {
  std::vector<Target> targets;
  for (const auto part : std::views::split(list, ',')) {
    const std::string_view word(part.begin(), part.end());
    Target& target = targets.emplace_back();
    const char* digits_end = std::from_chars(word.data(), word.data() + word.size(), target.capability).ptr;
    target.suffix = word.substr(digits_end - word.data());
  }
  return targets;
}

bool any_serves(std::string_view list, int gpu, bool as_ptx) {
  return std::ranges::any_of(parse_targets(list),
                             [&](const Target& target) { return target.serves(gpu, as_ptx); });
}

std::string spell_capability(int capability) {
  return fmt::format("{}.{}", capability / 10, capability % 10);
}

std::string spell_targets(std::string_view list) {
  std::vector<std::string> words;
  for (const Target& target : parse_targets(list))
    words.push_back(spell_capability(target.capability).append(target.suffix));
  return fmt::format("{}", fmt::join(words, ", "));
}

std::string spell_version(int cuda) { return fmt::format("CUDA {}.{}", cuda / 1000, cuda % 1000 / 10); }

std::string spell_driver(int cuda) {
  const auto known = std::ranges::find(kDriverBranches, cuda, &std::pair<int, int>::first);
  if (known == kDriverBranches.end()) return fmt::format("a driver for {} or later", spell_version(cuda));
  return fmt::format("NVIDIA's driver {} or later ({})", known->second, spell_version(cuda));
}

// Machine code runs on every driver of the toolkit's major version, but PTX only on one as new as the
// toolkit.
int version_for_machine_code(const BuiltCode& code) { return code.toolkit / 1000 * 1000; }

}  // namespace

BuiltCode built_code() { return {CUDA_VERSION, LOCKSTEP_CUDA_ARCHITECTURES, LOCKSTEP_CUDA_PTX}; }

std::optional<std::string> unmet_requirement(const BuiltCode& code, std::string_view gpu, int capability,
                                             int driver) {
  const std::string has = fmt::format("{} has compute capability {}", gpu, spell_capability(capability));
  if (capability < kLeastCapability)
    return fmt::format("{}, and the CUDA kernels need {} or later", has, spell_capability(kLeastCapability));
  const bool has_machine_code = any_serves(code.architectures, capability, /*as_ptx=*/false);
  if (!has_machine_code && !any_serves(code.ptx, capability, /*as_ptx=*/true)) {
    return fmt::format("{}, and {}; build with -DLOCKSTEP_CUDA_ARCHITECTURES={}", has, describe(code),
                       capability);
  }
  const int needed = has_machine_code ? version_for_machine_code(code) : code.toolkit;
  if (driver >= needed) return std::nullopt;
  return fmt::format("{} needs {}{}, and its driver is for {}; update the driver", gpu, spell_driver(needed),
                     has_machine_code ? "" : " to compile this build's PTX", spell_version(driver));
}

std::string oldest_driver(const BuiltCode& code) { return spell_driver(version_for_machine_code(code)); }

std::string describe(const BuiltCode& code) {
  std::vector<std::string> parts;
  if (!code.architectures.empty()) {
    parts.push_back(fmt::format("machine code for compute capability {}, which needs {}",
                                spell_targets(code.architectures), oldest_driver(code)));
  }
  if (!code.ptx.empty()) {
    parts.push_back(fmt::format("PTX for {} and later, which needs {}", spell_targets(code.ptx),
                                spell_driver(code.toolkit)));
  }
  return fmt::format("this build has {}", fmt::join(parts, ", and "));
}

}  // namespace lockstep::cuda
