#include "vif/hard_values.h"

#include <cmath>
#include <random>

namespace lockstep::test {
namespace {

constexpr double kLargestMoment = 0x1p30 + 0x1p17;

class Generator {
 public:
  std::vector<vif::Moments> make(size_t count) {
    while (made_.size() < count) {
      add_unrelated();
      add_nearly_equal();
      add_near_boundary(1);
      add_near_boundary(2);
      add_near_whole_cap();
    }
    made_.resize(count);
    return made_;
  }

 private:
  double uniform(double low, double high) {
    return low + (high - low) * static_cast<double>(random_()) * 0x1p-32;
  }
  double magnitude(double low_bits, double high_bits) {
    return std::floor(std::exp2(uniform(low_bits, high_bits)));
  }

  // Keeps what satisfies the Cauchy-Schwarz inequality as far as the filters' rounding does.
  void add(double reference, double distorted, double covariance) {
    if (reference < vif::kNoise || distorted < 1 || covariance < 1) return;
    if (reference >= kLargestMoment || distorted >= kLargestMoment || covariance >= kLargestMoment) return;
    if (covariance * covariance / reference >= 1.63e9) return;
    made_.push_back(
        {static_cast<int32_t>(reference), static_cast<int32_t>(distorted), static_cast<int32_t>(covariance)});
  }

  void add_unrelated() { add(magnitude(17, 30.001), magnitude(0, 30.001), magnitude(0, 30.001)); }

  void add_nearly_equal() {
    const double reference = magnitude(17, 30);
    add(reference, reference + std::round(uniform(-2, 2)), reference + std::round(uniform(-40, 40)));
  }

  // With a gain of p/q and an offset d, the covariance's square leaves d^2 when divided by the reference. The
  // noise steps where that equals epsilon times the quotient, and the signal where it equals twice that.
  void add_near_boundary(int multiple) {
    const double numerator = magnitude(0, 3);
    const double denominator = magnitude(0, 2);
    const double gain = numerator / denominator;
    const double offset = denominator * magnitude(0, 7);
    const double quotient = offset * offset / (multiple * vif::kEpsilon);
    const double step = denominator * denominator;
    const double steps = (quotient - 2 * gain * offset) / (gain * gain) / step;
    const double reference = step * std::round(steps + uniform(-1, 1) * magnitude(0, 26));
    add(reference, std::round(quotient + uniform(-0.1, 1) * magnitude(0, 30)),
        std::round(gain * reference + offset));
  }

  void add_near_whole_cap() {
    const double reference = 100 * magnitude(10, 23);
    add(reference, magnitude(17, 30), std::floor(reference * std::exp2(uniform(0, 7))));
  }

  std::mt19937 random_{1};
  std::vector<vif::Moments> made_;
};

}  // namespace

const std::vector<vif::Moments>& hard_moments() {
  static const std::vector<vif::Moments> all = Generator().make(1 << 18);
  return all;
}

std::vector<int32_t> log_arguments() {
  std::vector<int32_t> arguments;
  for (const int exponent : {2, 8, 9, 15}) {
    for (int32_t mantissa = 1 << 15; mantissa < 1 << 16; ++mantissa) {
      arguments.push_back(mantissa << exponent);
      arguments.push_back(mantissa << exponent | ((1 << exponent) - 1));
    }
  }
  return arguments;
}

}  // namespace lockstep::test
