// Single values on which VIF's shortcuts are most likely to fail. Whole frames hide such errors in their
// sums.
#pragma once

#include <array>
#include <cstdint>
#include <ostream>
#include <vector>

#include "metrics/vif/vif.h"

namespace lockstep::test {

// The squares of 1.1, 1.2 and 1.7 lie just off a short decimal, so their caps fall near integers.
inline constexpr std::array kGainLimits{1.0, 1.00001, 1.1, 1.2, 1.41421, 1.5, 1.7, 2.0, 9.7, 99.9999, 100.0};

// Returns textured pixels within the bounds that pictures allow: random ones, and ones whose signal, noise or
// cap is nearly an integer. Their number is a multiple of 1024.
const std::vector<vif::Moments>& hard_moments();

// Returns every 16-bit mantissa at several exponents, followed by all zeros and by all ones.
std::vector<int32_t> log_arguments();

}  // namespace lockstep::test

namespace lockstep::vif {

inline std::ostream& operator<<(std::ostream& out, const Moments& moments) {
  return out << "variances " << moments.reference_variance << " and " << moments.distorted_variance
             << ", covariance " << moments.covariance;
}

}  // namespace lockstep::vif
