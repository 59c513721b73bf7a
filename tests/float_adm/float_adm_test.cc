// What the options of float_adm must do, on the plain definition, every SIMD target and every device.
// Expected scores are those of libvmaf 3.2.
#include <gmock/gmock.h>

#include <cmath>

#include "adm/scoring.h"
#include "simd/target.h"
#include "support/devices.h"

namespace lockstep::adm {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::vector<std::string> all_backends() {
  std::vector<std::string> backends = test::built_backends();
  backends.insert(backends.begin(), "cpu");
  return backends;
}

class FloatAdm : public test::DeviceTest {
 protected:
  void SetUp() override {
    if (GetParam() != "cpu") DeviceTest::SetUp();
  }

  // Calls check(run) for the device, or for each target of the CPU. run(options, pair) scores with `debug`.
  template <class Check>
  void on_each_unit(Check check) {
    for (const simd::Target target :
         device() ? std::vector{simd::Target::kPlain} : simd::available_targets()) {
      SCOPED_TRACE(device() ? GetParam() : simd::name(target));
      check([&](OptionMap options, const Pair& pair = textured_pair()) {
        options["debug"] = "true";
        return score("float_adm", options, pair, {.device = device(), .cpumask = simd::cpumask_for(target)});
      });
    }
  }
};
INSTANTIATE_TEST_SUITE_P(On, FloatAdm, testing::ValuesIn(all_backends()),
                         [](const auto& backend) { return backend.param; });

void expect_close(double actual, double expected, const std::string& key) {
  EXPECT_NEAR(actual, expected, 5e-6 * std::max(1.0, std::abs(expected))) << key;
}

std::string of_scale(const std::string& name, int scale, const std::string& suffix = "") {
  return name + "_scale" + std::to_string(scale) + suffix;
}

std::vector<std::string> keys_with(const std::string& suffix) {
  std::vector<std::string> keys{"adm2" + suffix, "aim" + suffix, "adm3" + suffix};
  for (int scale = 0; scale < 4; ++scale) keys.push_back(of_scale("adm", scale, suffix));
  keys.insert(keys.end(), {"adm", "adm_num" + suffix, "adm_den" + suffix});
  for (int scale = 0; scale < 4; ++scale) {
    keys.insert(keys.end(), {of_scale("adm_num", scale, suffix), of_scale("adm_den", scale, suffix)});
  }
  return keys;
}

struct Known {
  OptionMap options;
  std::string suffix;
  // The values are in the order of the keys.
  std::array<double, 18> values;
};

TEST_P(FloatAdm, OptionsGiveLibvmafsKeysAndScores) {
  const std::vector<Known> cases{
      {{{"adm_p_norm", "2"}},
       "_apn_2",
       {0.90911259, 0.051956375, 0.92857811, 0.96542856, 0.95414753, 0.91862447, 0.84548553, 0.90911259,
        355.8134, 391.38541, 48.350395, 50.081795, 75.16523, 78.777367, 129.81547, 141.31506, 102.4823,
        121.21118}},
      {{{"adm_bypass_cm", "1"}},
       "_bcm_1",
       {1.0239231, 0.28177821, 0.87107242, 1.0627065, 1.0734492, 1.0153396, 0.99981833, 1.0239231, 226.89539,
        221.59418, 23.462093, 22.077679, 39.828915, 37.10368, 79.877335, 78.670563, 83.727043, 83.742256}},
      {{{"adm_skip_scale0", "true"}},
       "_ssz",
       {0.93333562, 0.04850982, 0.9424129, 0, 1.0156733, 0.94258619, 0.88816396, 0.93333562, 186.21586,
        199.5165, 0, 1e-10, 37.685215, 37.10368, 74.153786, 78.670563, 74.376854, 83.742256}},
      {{{"adm_p_norm", "2"}, {"adm_bypass_cm", "1"}, {"adm_skip_scale0", "true"}},
       "_bcm_1_apn_2_ssz",
       {1.0060422, 0.25831767, 0.87386228, 0, 1.0396688, 1.0040933, 0.98645983, 1.0060422, 343.36584,
        341.30361, 0, 1e-10, 81.902374, 78.777367, 141.89351, 141.31506, 119.56996, 121.21118}},
      {{{"adm_p_norm", "20"}},
       "_apn_20",
       {0.98144794, 0.073300721, 0.95407361, 1.1036447, 1.2513108, 0.93791935, 0.93582359, 0.98144794,
        128.46195, 130.89024, 8.1738815, 7.4062614, 18.345467, 14.660999, 46.318283, 49.384079, 55.624321,
        59.438896}},
      // Here powers underflow.
      {{{"adm_p_norm", "20"}, {"adm_norm_view_dist", "12"}},
       "_nvd_12_apn_20",
       {0.97755035, 0.045280039, 0.96613515, 1.0125229, 1.0764794, 0.95653717, 0.94991441, 0.97755035,
        30.251678, 30.946414, 3.8741682, 3.8262525, 4.7216167, 4.3861656, 8.7442799, 9.1415997, 12.911613,
        13.592397}},
      {{{"adm_adm3_apply_hm", "true"},
        {"adm_csf_mode", "2"},
        {"adm_skip_aim_scale", "1"},
        {"adm_f2s3", "0.5"},
        {"adm_enhn_gain_limit", "1.39"}},
       "_aah_csf_2_egl_1.39_f2s3_0.5_sasc_1",
       {0.8997163, 0.041669511, 0.079650103, 0.99664195, 0.95404358, 0.91135993, 0.88539832, 0.8997163,
        2658.6026, 2954.9343, 13.484432, 13.529866, 150.68398, 157.94244, 1051.776, 1154.0731, 1442.6582,
        1629.3889}},
  };
  on_each_unit([&](auto run) {
    for (const Known& known : cases) {
      const Scores scores = run(known.options);
      ASSERT_EQ(scores.keys, keys_with(known.suffix));
      for (size_t i = 0; i < known.values.size(); ++i)
        expect_close(scores[scores.keys[i]], known.values[i], scores.keys[i]);
    }
  });
}

TEST_P(FloatAdm, AliasesGiveTheSameKeysAndBits) {
  on_each_unit([](auto run) {
    EXPECT_EQ(run({{"apn", "2"}}).values, run({{"adm_p_norm", "2"}}).values);
    EXPECT_EQ(run({{"bcm", "1"}}).values, run({{"adm_bypass_cm", "1"}}).values);
    EXPECT_EQ(run({{"ssz", "1"}}).values, run({{"adm_skip_scale0", "true"}}).values);
  });
}

TEST_P(FloatAdm, AnExponentOfThreeIsTheDefault) {
  on_each_unit([](auto run) {
    const Scores scores = run({{"apn", "3"}});
    EXPECT_EQ(scores.keys, keys_with(""));
    EXPECT_EQ(scores.values, run({}).values);
  });
}

TEST_P(FloatAdm, BypassingTheMaskRaisesOnlyTheMaskedSums) {
  on_each_unit([](auto run) {
    const Scores masked = run({});
    const Scores bypassed = run({{"bcm", "1"}});
    EXPECT_GT(bypassed["aim_bcm_1"], masked["aim"]);
    for (int scale = 0; scale < 4; ++scale) {
      EXPECT_EQ(bypassed[of_scale("adm_den", scale, "_bcm_1")], masked[of_scale("adm_den", scale)]);
      EXPECT_GT(bypassed[of_scale("adm_num", scale, "_bcm_1")], masked[of_scale("adm_num", scale)]);
    }
  });
}

TEST_P(FloatAdm, ASkippedScaleLeavesTheTotals) {
  on_each_unit([](auto run) {
    const Scores whole = run({});
    const Scores skipped = run({{"ssz", "1"}});
    double numerator = 0;
    double denominator = 1e-10F;
    for (int scale = 1; scale < 4; ++scale) {
      for (const char* name : {"adm", "adm_num", "adm_den"}) {
        EXPECT_EQ(skipped[of_scale(name, scale, "_ssz")], whole[of_scale(name, scale)]);
      }
      numerator += whole[of_scale("adm_num", scale)];
      denominator += whole[of_scale("adm_den", scale)];
    }
    EXPECT_EQ(skipped["adm_scale0_ssz"], 0);
    EXPECT_EQ(skipped["adm_num_ssz"], numerator);
    EXPECT_EQ(skipped["adm2_ssz"], numerator / denominator);
  });
}

TEST_P(FloatAdm, MidGreyLeavesTheNoiseTerm) {
  const std::array<int, 4> core_areas{40 * 30, 22 * 16, 12 * 9, 6 * 5};
  on_each_unit([&](auto run) {
    for (const int depth : {8, 10}) {
      const Picture grey = paint({96, 72, depth, Chroma::k400}, [](int /*x*/, int /*y*/) { return 128; });
      for (const std::string exponent : {"1", "2", "3", "7.5", "20"}) {
        const Scores scores = run({{"apn", exponent}}, {grey, grey});
        for (int scale = 0; scale < 4; ++scale) {
          const std::string key = of_scale("adm_den", scale, exponent == "3" ? "" : "_apn_" + exponent);
          expect_close(scores[key], 3 * std::pow(core_areas[scale] * 0.03125, 1 / std::stod(exponent)), key);
        }
      }
    }
  });
}

// Without noise the scores are ratios, which a factor on all weights cannot change. libvmaf's sums overflow
// with the large factor, and its cubes vanish with the small one.
TEST_P(FloatAdm, ExtremeWeightsKeepTheRatios) {
  on_each_unit([](auto run) {
    for (const auto& [exponent, factor] : {std::pair{"20", "50"}, {"3", "1e-14"}}) {
      const auto with_factor = [&, exponent = exponent](const char* value) {
        return run({{"apn", exponent}, {"nw", "0"}, {"csf", "1"}, {"scf", value}, {"scfd", value}});
      };
      const Scores usual = with_factor("0.003");
      const Scores extreme = with_factor(factor);
      for (int i = 3; i < 7; ++i)
        expect_close(extreme[extreme.keys[i]], usual[usual.keys[i]], extreme.keys[i]);
    }
  });
}

TEST(FloatAdmRefusals, NameTheCause) {
  EXPECT_THAT(refusal("float_adm", {}, textured_pair(16, 40)), AllOf(HasSubstr("17x17"), HasSubstr("16x40")));
  EXPECT_THAT(refusal("float_adm", {{"apn", "21"}}), AllOf(HasSubstr("adm_p_norm"), HasSubstr("1 to 20")));
  EXPECT_THAT(refusal("float_adm", {{"sasc", "-1"}}),
              AllOf(HasSubstr("adm_skip_aim_scale"), HasSubstr("0 to 3")));
  EXPECT_EQ(refusal("float_adm", {{"nvd", "0.75"}, {"rdf", "1"}}), "");
}

}  // namespace
}  // namespace lockstep::adm
