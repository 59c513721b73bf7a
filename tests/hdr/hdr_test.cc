// Models with a conversion_target, through the C++ and the C API.
#include <gmock/gmock.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <cstring>

#include "gpu/transfer.h"
#include "hdr/converter.h"
#include "libvmaf/libvmaf_hdr.h"
#include "lockstep/prediction.h"
#include "model/support.h"
#include "model/tiny_models.h"
#include "support/devices.h"
#include "support/scoring.h"

namespace lockstep::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const ColourSpace kPq{"limited", "bt2020", "smpte2084", "bt2020nc"};
const ColourSpace kIctcp{"limited", "bt2020", "smpte2084", "ictcp"};
constexpr Format kSource{50, 34, 10};
constexpr Format kTarget{50, 34, 16};
constexpr int kFrames = 7;

// Its score is the PSNR of the converted luma.
std::string model_text(const std::string& changes = "{}") {
  nlohmann::json model = linear_model("psnr_y");
  nlohmann::json& target = model["model_dict"]["conversion_target"];
  target = nlohmann::json::parse(R"({"pixel_format": "420", "bit_depth": 16,
      "colorspace": {"range": "limited", "primaries": "bt2020", "trc": "smpte2084", "matrix": "ictcp"}})");
  target.merge_patch(nlohmann::json::parse(changes));
  return model.dump();
}

Features features_of(const std::string& changes = "{}") {
  Features features;
  add_features(features, Model::from_json(model_text(changes)));
  return features;
}

Picture source_picture(int frame, bool distorted) {
  return make_picture(kSource, [&](int x, int y, int plane) {
    return (plane == 0 ? 300 + 4 * x + 9 * frame : 490 + y) + (distorted ? (x * y + frame) % (5 + frame) : 0);
  });
}

Picture converted(const Picture& picture) {
  return ColourConverter(picture.format(), kPq, kTarget, kIctcp).convert(picture, PicturePool(kTarget, 3));
}

ScoreTable scores_of_converted(std::string_view metric) {
  std::array<std::vector<Picture>, 2> videos;
  for (int frame = 0; frame < kFrames; ++frame) {
    for (const int side : {0, 1}) videos.at(side).push_back(converted(source_picture(frame, side == 1)));
  }
  return score_pictures(metric, {}, videos[0], videos[1]);
}

// ITU-R BT.2100, from 10-bit Y'CbCr to 16-bit ICtCp.
std::array<double, 3> by_the_standard(const std::array<int, 3>& codes) {
  constexpr double kM1 = 2610.0 / 16384, kM2 = 2523.0 / 32, kC1 = 3424.0 / 4096, kC2 = 2413.0 / 128,
                   kC3 = 2392.0 / 128;
  const auto linear = [](double v) {
    return std::pow((std::pow(v, 1 / kM2) - kC1) / (kC2 - kC3 * std::pow(v, 1 / kM2)), 1 / kM1);
  };
  const auto coded = [](double v) {
    return std::pow((kC1 + kC2 * std::pow(v, kM1)) / (1 + kC3 * std::pow(v, kM1)), kM2);
  };
  const double y = (codes[0] - 64) / 876.0;
  const double blue = y + 1.8814 * (codes[1] - 512) / 896;
  const double red = y + 1.4746 * (codes[2] - 512) / 896;
  const double r = linear(red), g = linear((y - 0.2627 * red - 0.0593 * blue) / 0.678), b = linear(blue);
  const double l = coded((1688 * r + 2146 * g + 262 * b) / 4096);
  const double m = coded((683 * r + 2951 * g + 462 * b) / 4096);
  const double s = coded((99 * r + 309 * g + 3688 * b) / 4096);
  return {56064 * (l + m) / 2 + 4096, 14 * (6610 * l - 13613 * m + 7003 * s) + 32768,
          14 * (17933 * l - 17390 * m - 543 * s) + 32768};
}

TEST(ColourConverter, FollowsBt2100WithinItsApproximateGamma) {
  for (const std::array<int, 3> codes : {std::array{502, 512, 512}, {400, 470, 580}, {650, 560, 450}}) {
    const Picture result =
        converted(make_picture(kSource, [&](int, int, int plane) { return codes.at(plane); }));
    for (int plane = 0; plane < 3; ++plane) {
      EXPECT_NEAR(result.plane(plane).row<uint16_t>(5)[7], by_the_standard(codes).at(plane), 64) << codes[0];
    }
  }
}

TEST(ColourConverter, LeavesAMatchingPictureAlone) {
  const Picture picture = flat_picture(kTarget, 3);
  EXPECT_EQ(ColourConverter(kTarget, kIctcp, kTarget, kIctcp)
                .convert(picture, PicturePool(kTarget, 3))
                .plane(0)
                .data,
            picture.plane(0).data);
}

TEST(ColourConverter, TakesRowsAtAnyAddress) {
  std::vector<uint16_t> samples(1 + 3 * 50 * 34);
  std::array<Plane, 3> planes;
  for (int i = 0; i < 3; ++i) planes.at(i) = {reinterpret_cast<std::byte*>(&samples[1 + i * 50 * 34]), 100};
  const Picture unaligned(kSource, planes, nullptr);
  copy_planes(source_picture(0, true), unaligned, 3);
  const ScoreTable table = score_pictures("psnr", {{"enable_mse", "true"}}, {converted(unaligned)},
                                          {converted(source_picture(0, true))});
  for (const char* key : {"mse_y", "mse_cb", "mse_cr"}) EXPECT_EQ(values_of(table, key).at(0), 0);
}

void expect_converted_scores(const DeviceHandle& device, unsigned threads) {
  Features features = features_of();
  ScoreTable table;
  Scorer scorer(Plan(features, kSource, {.device = device, .colours = {kPq, kPq}}), table,
                {.threads = threads});
  const auto placed = [&](const Picture& picture) {
    return device ? gpu::upload(device, picture, 3) : picture;
  };
  for (int frame = 0; frame < kFrames; ++frame) {
    scorer.push(frame, placed(source_picture(frame, false)), placed(source_picture(frame, true)));
    if (frame == 1) scorer.wait_for(frame);
  }
  scorer.flush();
  const ScoreTable expected = scores_of_converted("psnr");
  for (const char* key : {"psnr_y", "psnr_cr"}) EXPECT_EQ(values_of(table, key), values_of(expected, key));
}

TEST(HdrModel, MetricsSeeConvertedPictures) {
  for (const unsigned threads : {0, 1, 5}) expect_converted_scores(nullptr, threads);
}

class HdrOnDevice : public DeviceTest {};
LOCKSTEP_TEST_ON_DEVICES(HdrOnDevice);

TEST_P(HdrOnDevice, MetricsSeeConvertedPictures) { expect_converted_scores(device(), 2); }

std::string scored_as(const Format& reference, const Format& distorted,
                      const std::string& changes = R"({"resolution": {"display": 1080}})") {
  try {
    return Plan(features_of(changes), reference, {.colours = {kPq, kPq}, .distorted_formats = {distorted}})
        .scored_format()
        .describe();
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(HdrModel, ScalesTheShortSideToTheDisplay) {
  EXPECT_EQ(scored_as({3840, 2160, 10}, {854, 480, 8, Chroma::k444}), "1920x1080 4:2:0 16-bit");
  EXPECT_EQ(scored_as({720, 1282, 10}, {720, 1282, 10}), "1080x1924 4:2:0 16-bit");
  EXPECT_THAT(scored_as({1920, 1080}, {1440, 1080}), HasSubstr("the distorted video to 1440x1080"));
  EXPECT_THAT(scored_as({1082, 1080}, {1080, 1082}), HasSubstr("the distorted video to 1080x1082"));
  EXPECT_THAT(scored_as({402, 100}, {402, 100}), HasSubstr("beyond 4:1"));
  EXPECT_THAT(scored_as({64, 64}, {66, 64}, "{}"), HasSubstr("the distorted video to 66x64"));
  EXPECT_THAT(scored_as({65, 64}, {65, 64}), HasSubstr("even sides"));
  EXPECT_THAT(scored_as({64, 64, 8, Chroma::k400}, {64, 64}), HasSubstr("4:0:0"));
}

TEST(HdrModel, NamesTheFlagsOfMissingOrUnusableTags) {
  const auto refusal = [](const ColourSpace& distorted) {
    return error_of([&] { Plan(features_of(), kSource, {.colours = {kPq, distorted}}); });
  };
  EXPECT_THAT(error_of([] { Plan(features_of(), kSource); }),
              AllOf(HasSubstr("--color_range_ref"), HasSubstr("--color_primaries_ref"),
                    HasSubstr("--color_trc_ref"), HasSubstr("--color_matrix_ref")));
  EXPECT_THAT(refusal({"limited", "", "pq", "ictcp"}),
              AllOf(HasSubstr("--color_primaries_dist"), Not(HasSubstr("trc"))));
  EXPECT_THAT(refusal({"full", "bt2020", "arib-std-b67", "bt2020nc"}),
              AllOf(HasSubstr("arib-std-b67"), HasSubstr("--color_trc_dist")));
}

TEST(HdrModel, AssumesAColourOnlyIfNoVideoHasAnyTag) {
  const Features features = features_of(R"({"assumed_color_if_untagged":
      {"range": "limited", "primaries": "bt2020", "trc": "smpte2084", "matrix": "bt2020nc"}})");
  std::string warning;
  const Plan plan(features, kSource, {.warn = [&](std::string_view text) { warning = text; }});
  EXPECT_THAT(warning, HasSubstr("limited bt2020 smpte2084 bt2020nc"));
  EXPECT_THAT(error_of([&] {
                Plan(features, kSource, {.colours = {{}, {.range = "full"}}});
              }),
              HasSubstr("lacks colour tags"));
}

TEST(HdrModel, AllModelsOfARunShareOneTarget) {
  Features features = features_of();
  const auto add = [&](const std::string& text) {
    return error_of([&] { add_features(features, Model::from_json(text)); });
  };
  EXPECT_EQ(add(model_text()), "(no error)");
  EXPECT_THAT(add(model_text(R"({"bit_depth": 12})")), HasSubstr("differ in conversion_target"));
  EXPECT_THAT(add(linear_model("psnr_y").dump()), HasSubstr("differ in conversion_target"));
}

TEST(HdrModel, RefusesABadTarget) {
  const auto refusal = [](const std::string& changes) { return error_of([&] { features_of(changes); }); };
  EXPECT_THAT(refusal(R"({"colorspace": {"trc": "hlg"}})"),
              HasSubstr("colorspace.trc: must be one of bt709, smpte2084"));
  EXPECT_THAT(refusal(R"({"colorspace": {"range": null}})"), HasSubstr("colorspace.range is missing"));
  EXPECT_THAT(refusal(R"({"bit_depth": 10.5})"), HasSubstr("bit_depth must be"));
  EXPECT_THAT(refusal(R"({"pixel_format": "400"})"), HasSubstr("pixel_format must be"));
  EXPECT_THAT(refusal(R"({"resolution": {"display": 720}})"), HasSubstr("1080, 2160"));
}

TEST(HdrModel, LoadsByVersionFromTheModelsFolder) {
  const ScratchFolder folder;
  const ScopedVariable variable("VMAF_MODELS", folder.path());
  const std::string version = "hdr_vmaf_v1.1.8_hfr_5d0h";
  EXPECT_THAT(error_of([&] { Model::from_version(version); }), HasSubstr("VMAF_MODELS"));
  folder.write("model/hdr/" + version + ".json", model_text());
  EXPECT_TRUE(model_available(version));
  EXPECT_TRUE(Model::from_version(version).conversion_target());
}

// Returns vmaf_read_pictures' result.
int read_frame(VmafContext* context, int frame) {
  std::array<VmafPicture, 2> pair{};
  for (const int side : {0, 1}) {
    VmafPicture& picture = pair.at(side);
    EXPECT_EQ(vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV420P, 10, kSource.width, kSource.height), 0);
    std::array<Plane, 3> planes;
    for (int i = 0; i < 3; ++i) planes.at(i) = {static_cast<std::byte*>(picture.data[i]), picture.stride[i]};
    copy_planes(source_picture(frame, side == 1), Picture(kSource, planes, nullptr), 3);
  }
  const int result = vmaf_read_pictures(context, &pair[0], &pair[1], frame);
  if (result != 0) std::ranges::for_each(pair, [](VmafPicture& picture) { vmaf_picture_unref(&picture); });
  return result;
}

TEST(HdrModel, TheCApiNeedsItsOwnCall) {
  const ScratchFolder folder;
  VmafModelConfig config{};
  VmafModel* model = nullptr;
  VmafContext* context = nullptr;
  ASSERT_EQ(vmaf_model_load_from_path(&model, &config, folder.write("hdr.json", model_text()).c_str()), 0);
  ASSERT_EQ(vmaf_init(&context, {.n_threads = 2}), 0);
  ASSERT_EQ(vmaf_use_features_from_model(context, model), 0);
  EXPECT_EQ(read_frame(context, 0), -EINVAL);

  const VmafSourceColor color{"tv", "bt2020", "smpte2084", "bt2020nc"};
  EXPECT_EQ(vmaf_set_source_colors(context, &color, nullptr), -EINVAL);
  EXPECT_EQ(vmaf_set_source_colors(context, &color, &color), 0);
  for (int frame = 0; frame < kFrames; ++frame) EXPECT_EQ(read_frame(context, frame), 0);
  EXPECT_EQ(vmaf_set_source_colors(context, &color, &color), -EINVAL);
  double score = 0;
  EXPECT_EQ(vmaf_score_at_index(context, model, &score, kFrames - 1), 0);
  EXPECT_DOUBLE_EQ(score, values_of(scores_of_converted("psnr"), "psnr_y").back());
  vmaf_close(context);
  vmaf_model_destroy(model);
}

}  // namespace
}  // namespace lockstep::test
