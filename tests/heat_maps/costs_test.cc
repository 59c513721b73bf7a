// What each feature of a model costs a frame.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "model/feature_costs.h"

namespace lockstep::test {
namespace {

constexpr Format kFormat{256, 224, 8, Chroma::k420};

// The score is 60 * adm2 + 10 * vif_scale0 + 30 * vif_scale1 - 2 * cambi + motion2.
Model linear_model(std::string_view more = "") {
  return Model::from_json(fmt::format(
      R"({{"model_dict": {{"model_type": "LIBSVMNUSVR", "norm_type": "none", {}
      "feature_names": ["VMAF_integer_feature_adm2_score", "VMAF_integer_feature_vif_scale0_score",
        "VMAF_integer_feature_vif_scale1_score", "Cambi_feature_cambi_score", "VMAF_integer_feature_motion2_score"],
      "model": "svm_type nu_svr\nkernel_type linear\nnr_class 2\ntotal_sv 1\nrho 0\nSV\n1 1:60 2:10 3:30 4:-2 5:1\n"}}}})",
      more));
}

ScoreTable table_of(const Model& model, const std::vector<double>& values) {
  ScoreTable table;
  for (size_t i = 0; i < values.size(); ++i) table.column(model.inputs()[i].output).set(0, values[i]);
  return table;
}

auto costs(std::string_view fault, double points) {
  return testing::FieldsAre(fault, testing::DoubleNear(points, 1e-9));
}

TEST(FeatureCosts, AreEachMetricsShareOfALinearModel) {
  const Model model = linear_model();
  const FeatureCosts found =
      feature_costs(model, table_of(model, {0.9, 0.5, 0.8, 1.5, 7}), kFormat, 0).value();
  EXPECT_DOUBLE_EQ(found.perfect, 107);
  EXPECT_THAT(found.costs, testing::ElementsAre(costs("Lost information (VIF)", 11),
                                                costs("Lost detail (ADM)", 6), costs("Banding (CAMBI)", 3)));
}

// The clip hides the first 7 points. Alone, the two faults would cost 0 and 4, and together they cost 10.
TEST(FeatureCosts, ShareWhatTheyCostOnlyTogether) {
  const Model model = linear_model(R"("score_clip": [0, 100],)");
  const FeatureCosts found = feature_costs(model, table_of(model, {0.9, 0.5, 0.8, 0, 7}), kFormat, 0).value();
  EXPECT_DOUBLE_EQ(found.perfect, 100);
  EXPECT_THAT(found.costs, testing::ElementsAre(costs("Lost information (VIF)", 7),
                                                costs("Lost detail (ADM)", 3), costs("Banding (CAMBI)", 0)));
}

TEST(FeatureCosts, NeedAllInputs) {
  const Model model = linear_model();
  EXPECT_FALSE(feature_costs(model, table_of(model, {0.9, 0.5}), kFormat, 0));
}

}  // namespace
}  // namespace lockstep::test
