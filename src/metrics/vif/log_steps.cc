#include "metrics/vif/log_steps.h"

#include <algorithm>
#include <array>
#include <bit>

#include "metrics/vif/vif.h"

namespace lockstep::vif {

// Each word serves eight mantissas, among which the logarithm steps up at most once. The word is the least
// value that brings each of the eight to its logarithm, so the quotient steps up at the same mantissa.
std::span<const uint32_t> log_steps() {
  static const auto table = [] {
    constexpr int32_t kMantissas = 1 << 15;
    std::array<uint32_t, kMantissas / 8> words{};
    for (int32_t i = 0; i < kMantissas; ++i) {
      const int32_t value = kNoise + kNoise / kMantissas * i;
      const uint32_t lacking =
          ((plain_log(value) - plain_log(kNoise)) << 12) - std::bit_cast<uint32_t>(static_cast<float>(value));
      words[i / 8] = std::max(words[i / 8], lacking);
    }
    return words;
  }();
  return table;
}

}  // namespace lockstep::vif
