#include "app/report/tone_mapping.h"

#include <algorithm>
#include <cmath>

namespace lockstep::report {
namespace {

// Light is counted in units of HDR's reference white, which ITU-R BT.2408 puts at 203 cd/m2.
constexpr float kReferenceWhite = 203;
constexpr float kPqPeak = 10000;
constexpr float kHlgPeak = 1000;
constexpr float kHlgSystemGamma = 1.2F;
constexpr float kScreenGamma = 2.4F;

// Up to this light nothing changes, so that banding in shadows and midtones looks as it does in HDR.
constexpr float kKnee = 0.5F;

// This matrix is from ITU-R BT.2407.
constexpr std::array<Rgb, 3> kBt2020ToBt709{
    {{1.6605F, -0.5876F, -0.0728F}, {-0.1246F, 1.1329F, -0.0083F}, {-0.0182F, -0.1006F, 1.1187F}}};
constexpr Rgb kBt2020Luminance{0.2627F, 0.6780F, 0.0593F};

// This is the EOTF of ITU-R BT.2100.
float pq_light(float signal) {
  constexpr float kM1 = 0.1593017578125F;
  constexpr float kM2 = 78.84375F;
  constexpr float kC1 = 0.8359375F;
  constexpr float kC2 = 18.8515625F;
  constexpr float kC3 = 18.6875F;
  const float power = std::pow(signal, 1 / kM2);
  const float ratio = std::max(power - kC1, 0.0F) / (kC2 - kC3 * power);
  return kPqPeak / kReferenceWhite * std::pow(ratio, 1 / kM1);
}

// This is the inverse OETF of ITU-R BT.2100, which gives the scene's light from 0 to 1.
float hlg_scene_light(float signal) {
  constexpr float kA = 0.17883277F;
  constexpr float kB = 0.28466892F;
  constexpr float kC = 0.55991073F;
  return signal <= 0.5F ? signal * signal / 3 : (std::exp((signal - kC) / kA) + kB) / 12;
}

constexpr int kSteps = 4096;

template <class Function>
std::vector<float> tabulate(Function function) {
  std::vector<float> table(kSteps + 1);
  for (int step = 0; step <= kSteps; ++step) table[step] = function(static_cast<float>(step) / kSteps);
  return table;
}

float look_up(const std::vector<float>& table, float value) {
  return table[std::lrint(std::clamp(value, 0.0F, 1.0F) * kSteps)];
}

float dot(const Rgb& one, const Rgb& other) {
  return one[0] * other[0] + one[1] * other[1] + one[2] * other[2];
}

// Compresses highlights with a curve that leaves the knee at a slope of 1, and approaches the screen's white.
float rolled_off(float light) {
  const float excess = (light - kKnee) / (1 - kKnee);
  return kKnee + (1 - kKnee) * excess / (1 + excess);
}

}  // namespace

ToneMapping::ToneMapping(const video::Colour& colour)
    : hlg_(!colour.pq()),
      wide_gamut_(colour.primaries != "bt709"),
      light_(tabulate(hlg_ ? hlg_scene_light : pq_light)),
      signals_(tabulate([](float root) { return std::pow(root, 2 / kScreenGamma); })) {}

Rgb ToneMapping::apply(const Rgb& signal) const {
  Rgb light{look_up(light_, signal[0]), look_up(light_, signal[1]), look_up(light_, signal[2])};
  float gain =
      hlg_ ? kHlgPeak / kReferenceWhite * std::pow(dot(light, kBt2020Luminance), kHlgSystemGamma - 1) : 1;
  if (wide_gamut_)
    light = {dot(kBt2020ToBt709[0], light), dot(kBt2020ToBt709[1], light), dot(kBt2020ToBt709[2], light)};
  // All three channels get the same gain, so that bright colours keep their hue.
  if (const float brightest = gain * std::ranges::max(light); brightest > kKnee)
    gain *= rolled_off(brightest) / brightest;
  for (float& channel : light) channel = look_up(signals_, std::sqrt(std::max(gain * channel, 0.0F)));
  return light;
}

}  // namespace lockstep::report
