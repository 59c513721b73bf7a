// The scores, keys and refusals of `speed_chroma` and `speed_temporal`. libvmaf 3.2 gave the known values.
#include <gmock/gmock.h>

#include <cstdint>

#include "capi/context.h"
#include "model/support.h"
#include "support/devices.h"
#include "support/scoring.h"
#include "vif/pattern.h"

namespace lockstep::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Gt;
using testing::HasSubstr;
using testing::Lt;

constexpr Format kFormat{421, 333, 8, Chroma::k444};

int noise_at(int x, int y, int stream) {
  const int64_t value = (int64_t{x} * 7919 + y * 104729 + stream * 1299709) % 65521;
  return static_cast<int>(value * value % 65521 % 64);
}

// Faint tiles on the left and strong ones on the right. The distorted picture is coarser and has grain.
Picture tiles(const Format& format, int frame, bool distorted) {
  return make_picture(format, [&](int x, int y, int plane) {
    const int stream = plane + 3 * frame;
    int value = 96 + (noise_at(x / 7, y / 7, stream) >> (x < 170 ? 5 : 0));
    if (distorted) value = value / 4 * 4 + noise_at(x / 11, y / 11, stream + 9) / 16;
    const int extra_bits = format.depth - 8;
    return value << extra_bits | ((x ^ y) & ((1 << extra_bits) - 1));
  });
}

parity::Clip clip_of(const Format& format, int frames = 1) {
  parity::Clip clip;
  for (int frame = 0; frame < frames; ++frame) {
    clip.reference.push_back(tiles(format, frame, false));
    clip.distorted.push_back(tiles(format, frame, true));
  }
  return clip;
}

std::vector<double> chroma(const OptionMap& options, const parity::Clip& clip = clip_of(kFormat)) {
  return values_of(score("speed_chroma", options, clip));
}

std::vector<double> temporal(const OptionMap& options, const parity::Clip& clip = clip_of(kFormat, 2)) {
  return values_of(score("speed_temporal", options, clip));
}

std::string refusal_of(const OptionMap& options, const Format& format,
                       std::string_view metric = "speed_chroma") {
  return score(metric, options, clip_of(format)).refusal;
}

auto near(const std::vector<double>& expected) {
  return testing::Pointwise(testing::DoubleNear(5e-5), expected);
}

TEST(SpeedChroma, GivesLibvmafsScores) {
  EXPECT_THAT(chroma({}), near({4.314911, 4.782628, 4.54877}));
  EXPECT_THAT(chroma({}, clip_of({421, 333, 10, Chroma::k444})), near({4.314944, 4.782641, 4.548793}));
  EXPECT_THAT(chroma({{"ks", "0.5"}}), near({4.66625, 4.832358, 4.749304}));
  EXPECT_THAT(chroma({{"ks", "3"}}), near({4.68862, 6.668967, 5.678793}));
  EXPECT_THAT(chroma({{"nnf", "1"}, {"snn", "2"}}), near({3.842718, 4.370759, 4.106739}));
}

TEST(SpeedChroma, WeightsByEachMode) {
  std::vector<double> means;
  for (const char* mode : {"1", "2", "3", "4", "5", "6"}) means.push_back(chroma({{"wvm", mode}}).at(2));
  EXPECT_THAT(means, near({0.817628, 0.921102, 0.869564, 2.682083, 1.748269, 3.615556}));
}

TEST(SpeedChroma, PrescalesByEachMethod) {
  EXPECT_THAT(chroma({{"ps", "0.8"}}), near({3.409081, 4.690698, 4.049889}));
  EXPECT_THAT(chroma({{"ps", "0.6"}, {"psm", "bilinear"}}), near({8.246045, 6.809511, 7.527778}));
  EXPECT_THAT(chroma({{"ps", "1.5"}, {"psm", "bilinear"}}), near({5.633507, 5.950423, 5.791965}));
  EXPECT_THAT(chroma({{"ps", "0.8"}, {"psm", "bicubic"}}), near({3.467734, 5.03751, 4.252622}));
  EXPECT_THAT(chroma({{"ps", "0.8"}, {"psm", "lanczos4"}}), near({3.438712, 5.033129, 4.235921}));
}

TEST(SpeedChroma, ExtendsRatherThanResamplesByAFactorNearOne) {
  const parity::Clip clip = clip_of({803, 163, 8, Chroma::k444});
  EXPECT_THAT(chroma({}, clip), Each(Gt(1)));
  EXPECT_EQ(chroma({{"ps", "1.0009"}, {"psm", "bicubic"}}, clip), chroma({}, clip));
}

TEST(SpeedChroma, TakesTheMeanBeforeItClips) {
  EXPECT_THAT(chroma({{"mxv", "4.6"}}), near({4.314911, 4.6, 4.54877}));
}

TEST(SpeedChroma, LeavesAFlatPlaneOutOfTheMean) {
  parity::Clip clip = clip_of(kFormat);
  const Picture flat = flat_picture(kFormat, 77);
  const Picture whole = clip.distorted[0];
  clip.distorted[0] = Picture(kFormat, {whole.plane(0), flat.plane(1), whole.plane(2)}, nullptr);
  const double v = chroma({}).at(1);
  EXPECT_THAT(chroma({}, clip), ElementsAre(0, v, v));
}

TEST(SpeedChroma, IsZeroWithTooFewPatches) {
  EXPECT_THAT(chroma({}, clip_of({479, 159, 8, Chroma::k444})), ElementsAre(0, 0, 0));
  EXPECT_THAT(chroma({}, clip_of({160, 160, 8, Chroma::k444})), Each(Gt(0)));
}

// The v1 models take exactly 0 for "no chroma", which costs several points. With four blocks the remainder of
// the rounding often vanishes by chance.
TEST(SpeedChroma, KeepsIdenticalPlanesAboveZeroInTheUnevenModes) {
  for (int frame = 0; frame < 12; ++frame) {
    const Picture picture = tiles(frame == 0 ? kFormat : Format{160, 160, 8, Chroma::k444}, frame, false);
    const parity::Clip same{"same", {picture}, {picture}};
    for (const char* mode : {"0", "1", "2", "3"})
      EXPECT_THAT(chroma({{"wvm", mode}}, same), ElementsAre(0, 0, 0));
    for (const char* mode : {"4", "5", "6"}) {
      EXPECT_THAT(chroma({{"wvm", mode}}, same).at(2), AllOf(Gt(0), Lt(1e-4))) << frame;
    }
  }
}

TEST(SpeedChroma, NamesItsOptionsInKeys) {
  const OptionMap options{{"wvm", "5"},  {"snn", "0.19"}, {"psm", "bilinear"},
                          {"ps", "0.6"}, {"nnf", "0.1"},  {"mxv", "45"}};
  EXPECT_EQ(keys_of(score("speed_chroma", options, clip_of(kFormat))).at(2),
            "speed_chroma_uv_mxv_45_nnf_0.1_ps_0.6_psm_bilinear_snn_0.19_wvm_5");
}

TEST(SpeedTemporal, GivesLibvmafsScores) {
  EXPECT_THAT(temporal({}), near({0, 4.253759}));
  EXPECT_THAT(temporal({{"mxv", "1"}}), near({0, 4.253759}));
  EXPECT_THAT(temporal({{"urd", "true"}}, clip_of({421, 333, 10, Chroma::k444}, 2)), near({0, 3.183575}));
}

// libvmaf aborts here, so the value is from a NumPy implementation of the metric.
TEST(SpeedTemporal, Enlarges) { EXPECT_THAT(temporal({{"ps", "1.5"}}), near({0, 4.931785})); }

TEST(SpeedTemporal, IsZeroForARepeatedFrame) {
  parity::Clip clip = clip_of(kFormat, 2);
  clip.distorted[1] = clip.distorted[0];
  EXPECT_THAT(temporal({}, clip), ElementsAre(0, 0));
}

TEST(Speed, ScalesEveryDepthAlike) {
  const auto widened = [](const Picture& narrow) {
    return make_picture({421, 333, 13, Chroma::k444},
                        [&](int x, int y, int plane) { return narrow.plane(plane).row<uint8_t>(y)[x] << 5; });
  };
  EXPECT_EQ(chroma({}, {"13 bits", {widened(tiles(kFormat, 0, false))}, {widened(tiles(kFormat, 0, true))}}),
            chroma({}));
}

TEST(Speed, RefusesWhatItCannotScore) {
  EXPECT_EQ(refusal_of({}, {160, 160}), "");
  EXPECT_EQ(refusal_of({}, {160, 90}), "speed_chroma: needs chroma planes of at least 80x80, not 80x45");
  EXPECT_EQ(refusal_of({{"ps", "0.5"}}, {352, 288}),
            "speed_chroma: needs chroma planes of at least 80x80 after speed_prescale, not 88x72");
  EXPECT_THAT(refusal_of({{"ps", "2"}}, {160, 160, 8, Chroma::k400}), HasSubstr("4:0:0"));
  EXPECT_THAT(refusal_of({{"ks", "0.9"}}, {160, 160}), HasSubstr("speed_chroma: speed_kernelscale must be"));
  EXPECT_THAT(refusal_of({{"psm", "spline"}}, {160, 160}), HasSubstr("lanczos4"));
  EXPECT_EQ(refusal_of({}, {90, 79}, "speed_temporal"),
            "speed_temporal: needs frames of at least 80x80, not 90x79");
}

// Shapes that the parity gate's clips do not reach: one block across or down, more blocks than a group has
// threads, cropping, and the limits of prescaling.
void expect_plain_bits(const std::vector<parity::Unit>& units) {
  const std::vector<std::pair<Format, OptionMap>> cases{
      {{80, 1000, 8, Chroma::k400}, {{"ks", "3.7113"}}},
      {{2403, 81, 10, Chroma::k400}, {{"ps", "1.0009"}}},
      {{2400, 160, 10, Chroma::k400}, {{"ps", "0.9991"}}},
      {{1700, 1600, 8, Chroma::k400}, {{"ps", "0.1"}, {"psm", "bilinear"}}},
      {{421, 333, 8, Chroma::k400}, {{"ps", "4"}, {"psm", "bilinear"}}}};
  const Metric& metric = **std::ranges::find(all_metrics(), "speed_temporal", &Metric::name);
  for (const auto& [format, options] : cases) {
    const parity::Clip clip = clip_of(format, 2);
    const parity::Outcome expected = score(metric.name, options, clip);
    ASSERT_THAT(values_of(expected), ElementsAre(0, Gt(0))) << format.describe();
    for (const parity::Unit& unit : units) {
      EXPECT_EQ(parity::compare(metric, expected, score(metric.name, options, clip, unit)).problem, "")
          << format.describe() << " on " << unit.name();
    }
  }
}

TEST(Speed, SimdGivesThePlainBitsForRareShapes) { expect_plain_bits(parity::simd_units()); }

class SpeedOnDevice : public DeviceTest {};
LOCKSTEP_TEST_ON_DEVICES(SpeedOnDevice);

TEST_P(SpeedOnDevice, GivesThePlainBitsForRareShapes) { expect_plain_bits({{device()}}); }

// This happens when FFmpeg's libvmaf_cuda filter runs a v1 model.
TEST_P(SpeedOnDevice, RefusesPooledPicturesWhoseChromaWasNotWritten) {
  capi::Context context({});
  context.attach(device());
  context.request([](Features& features) { features.add("speed_chroma"); });
  context.preallocate_for_device(kFormat, capi::DeviceSupply::Kind::kDevice);
  std::array pair{context.fetch_for_device(), context.fetch_for_device()};
  EXPECT_THAT(error_of([&] { context.read(pair[0], pair[1], 0); }), HasSubstr("only luma was copied"));
  for (VmafPicture& picture : pair) EXPECT_EQ(vmaf_picture_unref(&picture), 0);
}

}  // namespace
}  // namespace lockstep::test
