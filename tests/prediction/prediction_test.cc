#include "lockstep/prediction.h"

#include <cmath>

#include "model/support.h"
#include "model/tiny_models.h"

namespace lockstep {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kMotion = "VMAF_integer_feature_motion2_score";

Model load(const json& file, const std::string& name = "") {
  return Model::from_json(file.dump(), {.name = name});
}

ScoreTable table_of(const std::string& name, std::initializer_list<double> values) {
  ScoreTable table;
  uint32_t frame = 0;
  for (const double value : values) table.column(name).set(frame++, value);
  return table;
}

std::vector<std::string> names_of(const ScoreTable& table) {
  std::vector<std::string> names;
  for (const Column& column : table.columns()) names.push_back(column.name());
  return names;
}

TEST(Predictor, WritesOnlyWhatIsAskedForAndKeepsStoredValues) {
  ScoreTable table = table_of("x", {1, 2, 3});
  Predictor predictor(load(linear_model("x", 10)), table);
  EXPECT_THAT(names_of(table), ElementsAre("x"));
  EXPECT_EQ(predictor.score(1), 20);
  EXPECT_EQ(table.find("vmaf")->get(1), 20);
  EXPECT_EQ(table.find("vmaf")->get(0), std::nullopt);
  table.column("vmaf").set(2, 50);
  EXPECT_EQ(predictor.pooled_score({0, 2, 2}).mean, 30);
}

TEST(Predictor, NamesAMissingInputAndFindsItLater) {
  ScoreTable table;
  Predictor predictor(load(linear_model()), table);
  EXPECT_THAT(error_of([&] { predictor.score(4); }), HasSubstr("needs x, which has no score for frame 4"));
  EXPECT_TRUE(table.columns().empty());
  table.column("x").set(4, 7);
  EXPECT_EQ(predictor.score(4), 7);
  EXPECT_THAT(error_of([&] { predictor.collection_score(4); }), HasSubstr("not a collection"));
}

TEST(Predictor, NeverTakesAMetricsScoreForItsOwn) {
  ScoreTable table;
  table.column(kMotion, "integer_motion2").set(0, 1);
  Predictor predictor(load(linear_model(kMotion), "integer_motion2"), table);
  EXPECT_THAT(error_of([&] { predictor.score(0); }), HasSubstr("cannot be named integer_motion2"));
}

TEST(Predictor, SummarisesACollectionAsOftenAsAsked) {
  ScoreTable table = table_of("x", {10, 20});
  Predictor predictor(load(linear_collection({3, 1, 2})), table);
  for (int repeat = 0; repeat < 2; ++repeat) {
    const CollectionScore score = predictor.collection_score(0);
    EXPECT_EQ(score.bagging, 20);
    EXPECT_NEAR(score.stddev, std::sqrt(200.0 / 3), 1e-9);
    EXPECT_DOUBLE_EQ(score.low, 10.5);
    EXPECT_DOUBLE_EQ(score.high, 29.5);
  }
  EXPECT_EQ(predictor.pooled_collection_score({0, 1}).bagging, 30);
  EXPECT_EQ(predictor.pooled_collection_score({0, 1}, &Statistics::max).bagging, 40);
}

TEST(Predictor, ACollectionHasNoSpreadWhereTheClipBites) {
  json file = linear_collection({1, 3});
  file["1"]["model_dict"]["score_clip"] = {0, 15};
  ScoreTable table = table_of("x", {10});
  const CollectionScore score = Predictor(load(file), table).collection_score(0);
  EXPECT_EQ(score.bagging, 15);
  EXPECT_EQ(score.stddev, 0);
  EXPECT_EQ(table.find("vmaf_0002")->get(0), 30);
}

TEST(Predict, WritesMainScoresBeforeCollectionsColumns) {
  ScoreTable table = table_of("x", {1, 3});
  const std::vector models{load(linear_collection({2, 4}), "b"), load(linear_model("x", 5), "a")};
  const std::vector<ModelSummary> summaries = predict(models, table, {0, 1});
  EXPECT_THAT(names_of(table), ElementsAre("x", "b", "a", "b_0001", "b_0002", "b_bagging", "b_stddev",
                                           "b_ci_p95_lo", "b_ci_p95_hi"));
  EXPECT_EQ(summaries[0].collection.value().bagging, 6);
  EXPECT_EQ(summaries[1].score.mean, 10);
  EXPECT_FALSE(summaries[1].collection);
  EXPECT_THAT(error_of([&] {
                predict(std::vector{models[1], models[1]}, table, {0, 1});
              }),
              HasSubstr("two models are named a"));
}

TEST(Overload, ChangesTheColumnThatEveryMemberReads) {
  Model model = load(linear_collection({2, 4}, kMotion));
  const Model original = model;
  EXPECT_FALSE(overload(model, "float_motion", {{"motion_max_val", "1"}}));
  EXPECT_TRUE(overload(model, "motion", {{"motion_max_val", "5"}}));
  // The option's alias replaces the same option under its long name.
  EXPECT_TRUE(overload(model, "motion", {{"mmxv", "18.0"}}));
  EXPECT_TRUE(original.members()[0].inputs()[0].options.empty());
  ScoreTable table = table_of("integer_motion2_mmxv_18", {1});
  EXPECT_EQ(Predictor(model, table).collection_score(0).bagging, 3);
}

TEST(AddFeatures, RequestsAndWarnsOncePerMetric) {
  std::vector<std::string> warnings;
  Features features([&](std::string_view warning) { warnings.emplace_back(warning); });
  Model model = load(linear_collection({2, 4}, kMotion));
  overload(model, "motion", {{"mistyped", "1"}});
  add_features(features, model);
  EXPECT_EQ(features.requests().size(), 1);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("mistyped")));
}

TEST(AddFeatures, AddsNothingIfAMetricIsMissing) {
  json file = linear_model();
  file["model_dict"]["feature_names"] = {kMotion, "integer_motion2"};
  Features features;
  EXPECT_THAT(error_of([&] { add_features(features, load(file)); }), HasSubstr("reads integer_motion2"));
  EXPECT_TRUE(features.requests().empty());
  EXPECT_THAT(error_of([&] { add_features(features, load(linear_model("Cambi_feature_other_score"))); }),
              HasSubstr("reads Cambi_feature_other_score, which no metric"));
}

}  // namespace
}  // namespace lockstep
