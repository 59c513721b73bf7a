// The constants are those of ColorVideoVDP: Copyright (c) 2024 Graphics and Displays group, under the licence
// in NOTICE.
#include "metrics/cvvdp/vision.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace lockstep::cvvdp {
namespace {

constexpr int kFrequencies = 32;
constexpr double kLeastFrequency = 0.1;

constexpr double kLogSensitivities[kChannels][kLuminances][kFrequencies]{
#include "metrics/cvvdp/sensitivity.table"
};

std::array<double, kChannels> temporal_responses(double hertz) {
  const double from_peak = std::pow(hertz, 0.1898) - std::pow(5, 0.1898);
  return {std::exp(-std::pow(hertz, 1.3314) / 5.79336), std::exp(-std::pow(hertz, 1.1196) / 14.1255),
          std::exp(-std::pow(hertz, 0.947901) / 6.63661), std::exp(-from_peak * from_peak / 0.12314)};
}

// Returns a band's frequency in cycles per degree.
double frequency_of(int band, double ppd) { return band == 0 ? ppd / 2 : 0.3228 * ppd / (1 << band); }

int count_bands(const Format& format, double ppd) {
  constexpr double kLeastBandFrequency = 0.2;
  int above = 0;
  while (frequency_of(above, ppd) > kLeastBandFrequency) ++above;
  return std::min(
      1 + above,
      static_cast<int>(std::bit_width(static_cast<unsigned>(std::min(format.width, format.height)))) - 2);
}

// Frequencies beyond the table's ends are extrapolated from its first or last segment.
void fill_tables(double frequency, const std::array<double, kChannels>& gains, Level& level) {
  constexpr double kCorrection = -0.2797423303127289 / 20;
  const double position = (kFrequencies - 1) * std::log(frequency / kLeastFrequency) / std::log(640.0);
  const int column = std::clamp(static_cast<int>(position), 0, kFrequencies - 2);
  for (int channel = 0; channel < kChannels; ++channel) {
    const auto at = [&](int row) {
      const auto& values = kLogSensitivities[channel][std::min(row, kLuminances - 1)];
      const double value = values[column] + (position - column) * (values[column + 1] - values[column]);
      return (value + kCorrection) * std::log2(10.0) + std::log2(gains.at(channel));
    };
    for (int row = 0; row < kLuminances; ++row) {
      level.tables.at(2 * channel * kLuminances + row) = static_cast<float>(at(row));
      level.tables.at((2 * channel + 1) * kLuminances + row) = static_cast<float>(at(row + 1) - at(row));
    }
  }
}

}  // namespace

int earlier_frames(double frame_rate) { return 2 * static_cast<int>(std::ceil(frame_rate / 8)); }

std::vector<std::array<float, kChannels>> temporal_taps(double frame_rate) {
  const int lag = earlier_frames(frame_rate) / 2;
  const int count = 2 * lag + 1;
  std::vector<std::array<float, kChannels>> taps(count);
  for (int age = 0; age < count; ++age) {
    std::array<double, kChannels> sums = temporal_responses(0);
    for (int k = 1; k <= lag; ++k) {
      const std::array<double, kChannels> responses = temporal_responses(k * frame_rate / (2 * lag));
      for (int c = 0; c < kChannels; ++c)
        sums.at(c) += 2 * responses.at(c) * std::cos(2 * std::numbers::pi * k * (age - lag) / count);
    }
    for (int c = 0; c < kChannels; ++c) taps[age].at(c) = static_cast<float>(sums.at(c) / count);
  }
  return taps;
}

std::vector<Level> pyramid_of(const Format& format, double ppd) {
  constexpr double kRedGreenGain = 1.45;
  std::vector<Level> levels{{format.width, format.height}};
  for (int band = 0; band < count_bands(format, ppd); ++band) {
    const double gain = band == 0 ? 1 : 2;
    fill_tables(frequency_of(band, ppd), {gain, gain * kRedGreenGain, gain, gain}, levels.back());
    levels.push_back({(levels.back().width + 1) / 2, (levels.back().height + 1) / 2});
  }
  fill_tables(kLeastFrequency, {1, 1, 1, 1}, levels.back());
  return levels;
}

}  // namespace lockstep::cvvdp
