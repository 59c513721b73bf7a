#include "lockstep/model.h"

#include <cmath>

#include "model/support.h"
#include "model/tiny_models.h"

namespace lockstep {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// The linear model, with members of its model_dict replaced.
Model patched(const std::string& members, const ModelSettings& settings = {}) {
  json file = linear_model();
  file["model_dict"].update(json::parse(members));
  return Model::from_json(file.dump(), settings);
}

std::string with_svm(const std::string& text) { return json{{"model", text}}.dump(); }

double raw(const Model& model, const std::vector<double>& values) { return model.raw_score(values); }

TEST(Model, NormalisesAndTakesAMissingIndexAsZero) {
  const Model model = patched(R"({"feature_names": ["a", "b"], "norm_type": "linear_rescale",
      "slopes": [0.5, 2, 4], "intercepts": [1, -1, 0.5], "model":
      "svm_type nu_svr\nkernel_type rbf\ngamma 0.25\nnr_class 2\ntotal_sv 2\nrho -3\nSV\n2 1:1 2:2 \n-1 2:1 \n"})");
  // The inputs become 3 and 2.5.
  EXPECT_DOUBLE_EQ(raw(model, {2, 0.5}),
                   (2 * std::exp(-0.25 * 4.25) - std::exp(-0.25 * 11.25) + 3 - 1) / 0.5);
  EXPECT_THAT(error_of([&] { raw(model, {1}); }), HasSubstr("takes 2 values"));
}

TEST(Model, HasLibsvmsOtherKernels) {
  const std::string rest = "\ndegree 3\ngamma 0.5\ncoef0 1\r\ntotal_sv 1\r\nrho 1\r\nSV\r\n2 1:4";
  EXPECT_EQ(raw(patched(with_svm("svm_type epsilon_svr\nkernel_type polynomial" + rest)), {1}), 53);
  EXPECT_DOUBLE_EQ(raw(patched(with_svm("svm_type nu_svr\nkernel_type sigmoid" + rest)), {1}),
                   2 * std::tanh(3) - 1);
}

TEST(Model, CorrectsChromaOnlyWhereItIsZero) {
  const std::string members = R"({"feature_names": ["my_adm3", "my_speed_chroma"],
      "model": "svm_type nu_svr\nkernel_type linear\ntotal_sv 1\nrho 0\nSV\n1 2:1", "chroma_correction_parameter": )";
  EXPECT_EQ(raw(patched(members + "120}"), {0.75, 0}), 30);
  EXPECT_EQ(raw(patched(members + "120}"), {0.75, 2}), 2);
  EXPECT_EQ(raw(patched(members + "0}"), {0.75, 0}), 0);
}

TEST(Model, TransformsWhenTheFileOrTheCallerSaysSo) {
  const std::string polynomial = R"({"score_transform": {"p0": 1, "p1": 2, "p2": 0.5)";
  EXPECT_EQ(patched(polynomial + "}}").finish(4), 4);
  EXPECT_EQ(patched(polynomial + "}}", {.enable_transform = true}).finish(4), 17);
  EXPECT_EQ(patched(polynomial + R"(, "enabled": true}})").finish(4), 17);
  EXPECT_EQ(patched("{}", {.enable_transform = true}).finish(4), 4);
}

TEST(Model, AppliesEachPartOfATransform) {
  const auto finish = [](const std::string& transform, double score) {
    return patched(R"({"score_transform": {)" + transform + "}}", {.enable_transform = true}).finish(score);
  };
  EXPECT_EQ(finish(R"("p0": 7)", 4), 7);
  EXPECT_EQ(finish(R"("p0": null, "p1": null, "p2": null, "knots": null)", 4), 4);
  EXPECT_EQ(finish(R"("p0": 7, "out_lte_in": "true")", 4), 4);
  EXPECT_EQ(finish(R"("p0": 7, "out_lte_in": "false")", 4), 7);
  EXPECT_EQ(finish(R"("p0": 1, "out_gte_in": true)", 4), 4);
  const std::string knots = R"("knots": [[0, 0], [10, 20], [20, 25]])";
  EXPECT_EQ(finish(knots, -1), -2);
  EXPECT_EQ(finish(knots, 5), 10);
  EXPECT_EQ(finish(knots, 12), 21);
  EXPECT_EQ(finish(knots, 30), 30);
}

TEST(Model, ClipsUnlessToldNotTo) {
  const std::string clip = R"({"score_clip": [0, 100]})";
  EXPECT_EQ(patched(clip).finish(-3), 0);
  EXPECT_EQ(patched(clip).finish(103), 100);
  EXPECT_TRUE(std::isnan(patched(clip).finish(NAN)));
  EXPECT_EQ(patched(clip, {.disable_clip = true}).finish(103), 103);
  EXPECT_FALSE(patched(clip).same_scores(patched(clip, {.disable_clip = true})));
  EXPECT_TRUE(patched(clip).same_scores(patched(clip, {.name = "other"})));
}

TEST(Model, ReadsOptionsOfEveryType) {
  EXPECT_EQ(patched(R"({"feature_opts_dicts": [{"a": 0.7, "b": true, "c": "text", "d": 1080}]})")
                .inputs()[0]
                .options,
            (OptionMap{{"a", "0.7"}, {"b", "true"}, {"c", "text"}, {"d", "1080"}}));
}

TEST(Model, NamesWhatIsWrong) {
  const std::string header = "svm_type nu_svr\nkernel_type rbf\ngamma 1\ntotal_sv 1\nrho 0\nSV\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"model": null})", "model_dict.model is missing"},
      {R"({"norm_type": null})", "norm_type is missing"},
      {R"({"norm_type": "clip_0to1"})", "norm_type must be one of"},
      {R"({"model_type": "RANDOMFOREST"})", "model_type must be one of"},
      {R"({"feature_names": "x"})", "feature_names must be a list, not a JSON string"},
      {json{{"feature_names", std::vector<std::string>(65, "x")}}.dump(), "1 to 64 entries, not 65"},
      {R"({"feature_opts_dicts": [{}, {}]})", "feature_opts_dicts must have 0 to 1 entries"},
      {R"({"feature_opts_dicts": [{"a": []}]})", "feature_opts_dicts[0].a must be"},
      {R"({"norm_type": "linear_rescale", "slopes": [1], "intercepts": [0, 0]})",
       "slopes must have 2 entries"},
      {R"({"norm_type": "linear_rescale", "slopes": [0, 1], "intercepts": [0, 0]})",
       "slopes[0] must not be 0"},
      {R"({"score_clip": [100, 0]})", "lower limit first"},
      {R"({"chroma_correction_parameter": 1})", "needs one adm3 feature"},
      {R"({"chroma_correction_parameter": 1, "feature_names": ["adm3"]})", "needs one speed_chroma feature"},
      {R"({"score_transform": {"knots": [[0, 0]]}})", "knots must have 2 to 10 entries"},
      {R"({"score_transform": {"knots": [[1, 0], [0, 1]]}})", "knots[1] is out of order"},
      {R"({"score_transform": {"enabled": "perhaps"}})", "enabled must be true or false"},
      {R"({"conversion_target": {}})", "conversion_target"},
      {with_svm(""), "the line SV is missing"},
      {with_svm("svm_type c_svc\nSV\n"), "svm_type must be"},
      {with_svm("svm_type nu_svr\nkernel_type rbf\nSV\n"), "the line gamma is missing"},
      {with_svm(header), "total_sv is 1, but 0 vectors follow"},
      {with_svm(header + "1 2:1"), "vector 1: index 2 is out of place"},
      {with_svm(header + "1 1:0,5"), "must be a number, not \"0,5\""},
      {with_svm(header + "nan 1:1"), "the coefficient must be a number"},
  };
  for (const auto& entry : cases)
    EXPECT_THAT(error_of([&] { patched(entry.first); }), HasSubstr(entry.second));
}

TEST(Model, RefusesTextThatIsNoModel) {
  const auto error = [](const std::string& text) { return error_of([&] { Model::from_json(text); }); };
  EXPECT_THAT(error(""), HasSubstr("empty"));
  EXPECT_THAT(error("{\n\"model_dict\": {"), HasSubstr("line 2, column 16"));
  EXPECT_THAT(error("[]"), HasSubstr("top level must be an object"));
  EXPECT_THAT(error("{}"), HasSubstr("model_dict is missing"));
  EXPECT_THAT(error(std::string(1 << 20, '[')), HasSubstr("limit of 64 levels"));
  EXPECT_THAT(error(std::string(Model::kMaxBytes + 1, ' ')), HasSubstr("limit of 16 MiB"));
}

TEST(Collection, KeepsEveryMemberOfAFileWithSortedKeys) {
  json file = linear_collection({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  file["comment"] = "skipped";
  const Model model = Model::from_json(file.dump(), {.name = "b"});
  ASSERT_EQ(model.members().size(), 11);
  EXPECT_EQ(model.members()[9].name(), "b_0010");
  EXPECT_EQ(raw(model.members()[9], {2}), 20);
}

TEST(Collection, NamesTheFaultyMember) {
  const auto error = [](const json& file) { return error_of([&] { Model::from_json(file.dump()); }); };
  EXPECT_THAT(error(linear_collection({})), HasSubstr("member \"1\" of the collection is missing"));
  json file = linear_collection({1, 2, 3});
  file["3"]["model_dict"]["model_type"] = "RESIDUEBOOTSTRAP_LIBSVMNUSVR";
  EXPECT_THAT(error(file), HasSubstr("differ in model_type"));
  file["2"]["model_dict"].erase("model");
  EXPECT_THAT(error(file), HasSubstr("member \"2\": model_dict.model is missing"));
  file.erase("2");
  EXPECT_THAT(error(file), HasSubstr("member \"2\" of the collection is missing"));
}

}  // namespace
}  // namespace lockstep
