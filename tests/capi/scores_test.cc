#include "capi/client.h"
#include "model/tiny_models.h"

namespace lockstep::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

ModelPointer load_linear(const std::string& input, double factor) {
  const ScratchFolder folder;
  return load_model(folder.write("model.json", linear_model(input, factor).dump()).c_str());
}

std::string log_of(VmafContext* context, VmafOutputFormat format, const char* score_format = nullptr) {
  const ScratchFolder folder;
  EXPECT_EQ(vmaf_write_output_with_format(context, folder.path("log").c_str(), format, score_format), 0);
  return folder.read("log");
}

TEST(Scores, AModelPredictsFromImportsAlone) {
  const ContextPointer context = open_context();
  EXPECT_EQ(vmaf_import_feature_score(context.get(), kMotion2, 1.5, 10), 0);
  EXPECT_EQ(vmaf_import_feature_score(context.get(), "integer_motion2", 2.5, 4000000000), 0);
  EXPECT_REFUSED(vmaf_import_feature_score(context.get(), kMotion2, 9, 10),
                 "already has a score for frame 10");
  EXPECT_EQ(vmaf_read_pictures(context.get(), nullptr, nullptr, 0), 0);
  double score = 0;
  for (const unsigned frame : {10U, 4000000000U}) {
    EXPECT_EQ(vmaf_score_at_index(context.get(), load_linear(kMotion2, 2).get(), &score, frame), 0);
  }
  EXPECT_EQ(log_of(context.get(), VMAF_OUTPUT_FORMAT_CSV, "%.3g"),
            "Frame,integer_motion2,vmaf,\n10,1.5,3,\n4000000000,2.5,5,\n");
  EXPECT_THAT(log_of(context.get(), VMAF_OUTPUT_FORMAT_XML),
              HasSubstr(R"(name="vmaf" min="3.000000" max="5.000000" mean="4.000000")"));
}

TEST(Scores, ImportsAndMetricsNeverOverwriteEachOther) {
  const ContextPointer context = open_context(2);
  EXPECT_EQ(vmaf_use_feature(context.get(), "psnr", nullptr), 0);
  EXPECT_EQ(vmaf_import_feature_score(context.get(), "psnr_y", 1, 1), 0);
  EXPECT_EQ(read_frame(context.get(), 0), 0);
  EXPECT_REFUSED(vmaf_import_feature_score(context.get(), "psnr_y", 1, 0), "already has a score");
  EXPECT_REFUSED(read_frame(context.get(), 1), "would overwrite");
}

TEST(Scores, TwoModelsOfOneNameEachGiveTheirOwn) {
  const ContextPointer context = open_context();
  EXPECT_EQ(vmaf_import_feature_score(context.get(), "x", 1, 0), 0);
  EXPECT_THAT(scores_of(context.get(), load_linear("x", 2).get(), 1), ElementsAre(2));
  testing::internal::CaptureStderr();
  EXPECT_THAT(scores_of(context.get(), load_linear("x", 3).get(), 1), ElementsAre(3));
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("WARNING two models are named vmaf"));
  EXPECT_EQ(log_of(context.get(), VMAF_OUTPUT_FORMAT_CSV), "Frame,x,vmaf,\n0,1.000000,2.000000,\n");
}

TEST(Scores, WithoutMotionFramesMayComeInAnyOrder) {
  const ContextPointer context = open_context(2);
  EXPECT_EQ(vmaf_use_feature(context.get(), "psnr", nullptr), 0);
  for (const unsigned frame : {7, 2, 5}) EXPECT_EQ(read_frame(context.get(), frame), 0);
  EXPECT_REFUSED(read_frame(context.get(), 2), "twice");
  EXPECT_THAT(log_of(context.get(), VMAF_OUTPUT_FORMAT_CSV), testing::ContainsRegex("\n2,.*\n5,.*\n7,"));
}

TEST(Scores, SubsamplingKeepsThoseOfAFullRun) {
  const ContextPointer context = open_context(2, 2);
  const ModelPointer model = load_model();
  EXPECT_EQ(vmaf_use_features_from_model(context.get(), model.get()), 0);
  read_clip(context.get(), 6);
  const std::vector<double> full = expected_scores(6);
  double score = 0;
  EXPECT_EQ(vmaf_score_pooled(context.get(), model.get(), VMAF_POOL_METHOD_MEAN, &score, 1, 5), 0);
  EXPECT_EQ(score, (full[2] + full[4]) / 2);
  EXPECT_REFUSED(vmaf_score_at_index(context.get(), model.get(), &score, 3), "no score for frame 3");
}

TEST(Scores, EachContextKeepsItsLogLevel) {
  const ContextPointer loud = open_context();
  VmafContext* silent = nullptr;
  ASSERT_EQ(vmaf_init(&silent, {}), 0);
  EXPECT_REFUSED(vmaf_use_feature(loud.get(), "unknown", nullptr), "unknown");
  testing::internal::CaptureStderr();
  EXPECT_EQ(vmaf_use_feature(silent, "unknown", nullptr), -EINVAL);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(vmaf_close(silent), 0);
}

TEST(Versions, TheWalkEndsWithTheEstimateAndLeavesItThere) {
  const char* version = nullptr;
  const void* place = nullptr;
  while ((place = vmaf_model_version_next(place, &version)) != nullptr)
    EXPECT_THAT(version, testing::StartsWith("vmaf_"));
  EXPECT_STREQ(version, kEstimate);
  EXPECT_NE(vmaf_model_version_next(nullptr, nullptr), nullptr);
}

}  // namespace
}  // namespace lockstep::test
