// The calls of real clients, in their order.
#include <numeric>
#include <thread>

#include "capi/client.h"
#include "model/tiny_models.h"
#include "support/devices.h"

namespace lockstep::test {
namespace {

void run_as_ffmpeg(unsigned threads) {
  constexpr unsigned kFrames = 6;
  ContextPointer context = open_context(threads);
  ModelPointer plain = load_model();
  ModelPointer limited = load_model(kEstimate, {.name = "limited"});
  EXPECT_EQ(
      vmaf_model_feature_overload(limited.get(), "vif", dictionary_of({{"vif_enhn_gain_limit", "1.0"}})), 0);
  EXPECT_EQ(
      vmaf_model_feature_overload(limited.get(), "adm", dictionary_of({{"adm_enhn_gain_limit", "1.0"}})), 0);
  EXPECT_EQ(vmaf_use_features_from_model(context.get(), plain.get()), 0);
  EXPECT_EQ(vmaf_use_features_from_model(context.get(), limited.get()), 0);
  EXPECT_EQ(vmaf_use_feature(context.get(), "psnr", nullptr), 0);
  read_clip(context.get(), kFrames);

  double mean = 0;
  double limited_mean = 0;
  EXPECT_EQ(vmaf_score_pooled(context.get(), plain.get(), VMAF_POOL_METHOD_MEAN, &mean, 0, kFrames - 1), 0);
  EXPECT_EQ(
      vmaf_score_pooled(context.get(), limited.get(), VMAF_POOL_METHOD_MEAN, &limited_mean, 0, kFrames - 1),
      0);
  const std::vector<double> expected = expected_scores(kFrames);
  EXPECT_EQ(mean, std::accumulate(expected.begin(), expected.end(), 0.0) / kFrames);
  EXPECT_LT(limited_mean, mean);

  const ScratchFolder folder;
  EXPECT_EQ(vmaf_write_output(context.get(), folder.path("log").c_str(), VMAF_OUTPUT_FORMAT_JSON), 0);
  const auto log = nlohmann::json::parse(folder.read("log"));
  EXPECT_EQ(log["version"], vmaf_version());
  EXPECT_EQ(log["frames"].size(), kFrames);
  EXPECT_NEAR(log["pooled_metrics"]["limited"]["mean"], limited_mean, 1e-6);
  EXPECT_TRUE(log["pooled_metrics"].contains("integer_adm2_egl_1"));
  EXPECT_TRUE(log["pooled_metrics"].contains("psnr_cb"));

  plain.reset();
  limited.reset();
  EXPECT_EQ(vmaf_close(context.release()), 0);
}

TEST(Clients, Ffmpeg) {
  for (const unsigned threads : {0, 1, 3}) run_as_ffmpeg(threads);
}

void run_eight_at_once() {
  std::array<std::jthread, 8> filters;
  for (unsigned i = 0; i < filters.size(); ++i) filters.at(i) = std::jthread(run_as_ffmpeg, i % 3);
}

TEST(Clients, EightFfmpegFiltersAtOnce) { run_eight_at_once(); }

using ClientsOnDevice = DeviceTest;
LOCKSTEP_TEST_ON_DEVICES(ClientsOnDevice);

TEST_P(ClientsOnDevice, EightFfmpegFiltersAtOnce) {
  const ScopedVariable backend("VMAF_BACKEND", GetParam());
  run_eight_at_once();
}

TEST(Clients, GStreamerReadsScoresDuringTheStream) {
  constexpr unsigned kFrames = 7;
  const std::vector<double> expected = expected_scores(kFrames);
  const ScratchFolder folder;
  const std::string path = folder.write("model.json", linear_collection({1, 3}, kMotion2).dump());
  for (const unsigned threads : {0, 2}) {
    ContextPointer context = open_context(threads);
    const ModelPointer model = load_model(kEstimate, {.name = "self"});
    VmafModelConfig config{.name = "group"};
    VmafModel* main = nullptr;
    VmafModelCollection* collection = nullptr;
    EXPECT_REFUSED(vmaf_model_collection_load(&main, &collection, &config, path.c_str()), "WARNING");
    ASSERT_EQ(vmaf_model_collection_load_from_path(&main, &collection, &config, path.c_str()), 0);
    EXPECT_EQ(vmaf_use_features_from_model(context.get(), model.get()), 0);
    EXPECT_EQ(vmaf_use_features_from_model_collection(context.get(), collection), 0);
    EXPECT_EQ(vmaf_use_feature(context.get(), "psnr", dictionary_of({{"enable_chroma", "false"}})), 0);

    double score = 0;
    VmafModelCollectionScore group{};
    for (unsigned frame = 0; frame < kFrames; ++frame) {
      VmafPicture reference = make_picture(frame, Role::kReference, VMAF_PIX_FMT_YUV400P);
      VmafPicture distorted = make_picture(frame, Role::kDistorted, VMAF_PIX_FMT_YUV400P);
      ASSERT_EQ(vmaf_read_pictures(context.get(), &reference, &distorted, frame), 0);
      EXPECT_EQ(vmaf_feature_score_at_index(context.get(), "psnr_y", &score, frame), 0);
      for (unsigned back = std::min(frame, 2U); back > 0; --back) {
        EXPECT_EQ(vmaf_score_at_index(context.get(), model.get(), &score, frame - back), 0);
        EXPECT_EQ(score, expected[frame - back]);
        EXPECT_EQ(vmaf_score_at_index_model_collection(context.get(), collection, &group, frame - back), 0);
      }
    }
    EXPECT_REFUSED(vmaf_score_at_index(context.get(), model.get(), &score, kFrames - 1), "not been flushed");
    EXPECT_EQ(vmaf_read_pictures(context.get(), nullptr, nullptr, 0), 0);
    EXPECT_EQ(vmaf_score_pooled(context.get(), main, VMAF_POOL_METHOD_MAX, &score, 0, kFrames - 1), 0);
    EXPECT_EQ(vmaf_score_pooled_model_collection(context.get(), collection, VMAF_POOL_METHOD_MAX, &group, 0,
                                                 kFrames - 1),
              0);
    EXPECT_EQ(group.type, VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP);
    EXPECT_GT(score, 0);
    EXPECT_DOUBLE_EQ(group.bootstrap.bagging_score, 2 * score);
    EXPECT_NEAR(group.bootstrap.stddev, score, 1e-9);
    EXPECT_DOUBLE_EQ(group.bootstrap.ci.p95.lo, 1.05 * score);
    EXPECT_DOUBLE_EQ(group.bootstrap.ci.p95.hi, 2.95 * score);

    EXPECT_EQ(vmaf_close(context.release()), 0);
    vmaf_model_destroy(main);
    vmaf_model_collection_destroy(collection);
  }
}

TEST(Clients, LibaomMakesAContextPerMeasurement) {
  const double expected = expected_scores(1)[0];
  const ModelPointer model = load_model(kEstimate, {.flags = VMAF_MODEL_FLAG_DISABLE_CLIP});
  for (uint64_t round = 0; round < 20; ++round) {
    VmafContext* context = nullptr;
    // A client may leave gpumask uninitialised, so any value must work.
    ASSERT_EQ(vmaf_init(&context, {.gpumask = round * 0x9E3779B97F4A7C15}), 0);
    EXPECT_EQ(vmaf_model_feature_overload(model.get(), "float_vif",
                                          dictionary_of({{"vif_enhn_gain_limit", "1.0"}})),
              0);
    EXPECT_EQ(
        vmaf_model_feature_overload(model.get(), "adm", dictionary_of({{"adm_enhn_gain_limit", "100.0"}})),
        0);
    for (const char* metric : {"float_motion", "motion"}) {
      EXPECT_EQ(vmaf_model_feature_overload(model.get(), metric, dictionary_of({{"motion_force_zero", "1"}})),
                0);
    }
    EXPECT_EQ(vmaf_use_features_from_model(context, model.get()), 0);
    // Like libaom, read_clip() unrefs the pictures after reading them.
    read_clip(context, 1);
    EXPECT_EQ(scores_of(context, model.get(), 1)[0], expected);
    EXPECT_EQ(vmaf_close(context), 0);
  }
}

TEST(Clients, MayDestroyAModelAtOnceAndCloseWithFramesInFlight) {
  ContextPointer context = open_context(2);
  EXPECT_EQ(vmaf_use_features_from_model(context.get(), load_model().get()), 0);
  for (unsigned frame = 0; frame < 5; ++frame) EXPECT_EQ(read_frame(context.get(), frame), 0);
  EXPECT_EQ(scores_of(context.get(), load_model().get(), 1)[0], expected_scores(2)[0]);
  EXPECT_EQ(vmaf_close(context.release()), 0);
}

}  // namespace
}  // namespace lockstep::test
