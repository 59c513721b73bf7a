#include "metrics/cambi/visibility.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace lockstep::cambi {
namespace {

// Limited range is always assumed.
constexpr int kBlack = 64;
constexpr int kWhite = 940;
constexpr int kEveryCode = 1023;

using Luminances = std::array<double, kWhite + 1>;

// Returns the luminance in cd/m2, on a display that spans 0.01 to 300.
double bt1886(double signal) {
  constexpr double kGamma = 2.4;
  const double white = std::pow(300.0, 1 / kGamma);
  const double black = std::pow(0.01, 1 / kGamma);
  return std::pow(white - black, kGamma) * std::pow(signal + black / (white - black), kGamma);
}

double pq(double signal) {
  const double e = std::pow(signal, 1 / 78.84375);
  return 10000 * std::pow(std::max(e - 0.8359375, 0.0) / (18.8515625 - 18.6875 * e), 1 / 0.1593017578125);
}

int bright_limit(const Luminances& light, int step, double threshold) {
  const auto visible = [&](int code) { return light[code + step] - light[code] > threshold * light[code]; };
  if (!visible(kBlack)) return 0;
  if (visible(kWhite - step - 1) && visible(kWhite - step)) return kEveryCode;
  int last = kBlack;
  while (visible(last + 1)) ++last;
  return last;
}

int dark_limit(const Luminances& light, double darkest) {
  int code = kBlack;
  while (code <= kWhite && light[code] < darkest) ++code;
  return code == kBlack ? 0 : code;
}

}  // namespace

Visibility::Visibility(Transfer transfer, int largest_step, double threshold, double darkest) {
  Luminances light{};
  for (int code = kBlack; code <= kWhite; ++code) {
    const double signal = static_cast<double>(code - kBlack) / (kWhite - kBlack);
    light[code] = transfer == Transfer::kPq ? pq(signal) : bt1886(signal);
  }
  const int dark = dark_limit(light, darkest);
  for (int step = 1; step <= largest_step; ++step) {
    // libvmaf lowers the dark limit by the largest step too.
    by_step_.push_back({std::max(dark - step - largest_step + 1, 0), bright_limit(light, step, threshold)});
  }
}

CodeRange Visibility::centres() const {
  std::optional<CodeRange> all;
  for (const CodeRange& range : by_step_) {
    if (range.size() <= 0) continue;
    all = all ? CodeRange{std::min(all->first, range.first), std::max(all->last, range.last)} : range;
  }
  return all.value_or(CodeRange());
}

}  // namespace lockstep::cambi
