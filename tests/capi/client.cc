#include "capi/client.h"

#include <cmath>

#include "lockstep/prediction.h"
#include "lockstep/scorer.h"

namespace lockstep::test {
namespace {

int sample_at(unsigned x, unsigned y, unsigned frame, Role role) {
  const int value =
      static_cast<int>(120 + 90 * std::sin((x + frame * frame * 0.1) * 0.31) * std::cos(y * 0.23));
  return role == Role::kReference ? value : value / 24 * 20 + static_cast<int>((x * y + frame) % 29);
}

}  // namespace

ContextPointer open_context(unsigned threads, unsigned subsample) {
  VmafContext* context = nullptr;
  EXPECT_EQ(vmaf_init(&context, {VMAF_LOG_LEVEL_WARNING, threads, subsample}), 0);
  return {context, vmaf_close};
}

ModelPointer load_model(const char* version, VmafModelConfig config) {
  VmafModel* model = nullptr;
  EXPECT_EQ(version[0] == '/' ? vmaf_model_load_from_path(&model, &config, version)
                              : vmaf_model_load(&model, &config, version),
            0);
  return {model, vmaf_model_destroy};
}

VmafFeatureDictionary* dictionary_of(const OptionMap& options) {
  VmafFeatureDictionary* dictionary = nullptr;
  for (const auto& [key, value] : options) {
    EXPECT_EQ(vmaf_feature_dictionary_set(&dictionary, key.c_str(), value.c_str()), 0);
  }
  return dictionary;
}

void paint(const VmafPicture& picture, unsigned frame, Role role) {
  for (int index = 0; index < 3; ++index) {
    const Plane plane{static_cast<std::byte*>(picture.data[index]), picture.stride[index]};
    for (unsigned y = 0; y < picture.h[index]; ++y) {
      for (unsigned x = 0; x < picture.w[index]; ++x) {
        if (picture.bpc == 8) {
          plane.row<uint8_t>(y)[x] = sample_at(x, y, frame, role);
        } else {
          plane.row<uint16_t>(y)[x] = sample_at(x, y, frame, role) << (picture.bpc - 8);
        }
      }
    }
  }
}

VmafPicture make_picture(unsigned frame, Role role, VmafPixelFormat format, unsigned depth) {
  VmafPicture picture;
  EXPECT_EQ(vmaf_picture_alloc(&picture, format, depth, kWidth, kHeight), 0);
  paint(picture, frame, role);
  return picture;
}

Picture plain_picture(unsigned frame, Role role) {
  Picture picture = PicturePool({kWidth, kHeight}, 3).take();
  VmafPicture view{.bpc = 8};
  for (int index = 0; index < 3; ++index) {
    view.w[index] = picture.format().plane_width(index);
    view.h[index] = picture.format().plane_height(index);
    view.stride[index] = picture.plane(index).pitch;
    view.data[index] = picture.plane(index).data;
  }
  paint(view, frame, role);
  return picture;
}

int read_frame(VmafContext* context, unsigned frame) {
  VmafPicture reference = make_picture(frame, Role::kReference);
  VmafPicture distorted = make_picture(frame, Role::kDistorted);
  const int result = vmaf_read_pictures(context, &reference, &distorted, frame);
  EXPECT_EQ(vmaf_picture_unref(&reference), result == 0 ? -EINVAL : 0);
  EXPECT_EQ(vmaf_picture_unref(&distorted), result == 0 ? -EINVAL : 0);
  return result;
}

void read_clip(VmafContext* context, unsigned end, unsigned first) {
  for (unsigned frame = first; frame < end; ++frame) EXPECT_EQ(read_frame(context, frame), 0);
  EXPECT_EQ(vmaf_read_pictures(context, nullptr, nullptr, 0), 0);
}

std::vector<double> expected_scores(unsigned frames) {
  const Model model = Model::from_version(kEstimate);
  Features features;
  add_features(features, model);
  ScoreTable table;
  Scorer scorer(Plan(features, {kWidth, kHeight}), table);
  for (unsigned frame = 0; frame < frames; ++frame) {
    scorer.push(frame, plain_picture(frame, Role::kReference), plain_picture(frame, Role::kDistorted));
  }
  scorer.flush();
  Predictor predictor(model, table);
  std::vector<double> scores(frames);
  for (unsigned frame = 0; frame < frames; ++frame) scores[frame] = predictor.score(frame);
  EXPECT_THAT(scores, testing::Each(testing::AllOf(testing::Gt(0), testing::Lt(100))))
      << "the clip would hide errors";
  return scores;
}

std::vector<double> scores_of(VmafContext* context, VmafModel* model, unsigned frames) {
  std::vector<double> scores(frames);
  for (unsigned frame = 0; frame < frames; ++frame) {
    EXPECT_EQ(vmaf_score_at_index(context, model, &scores[frame], frame), 0);
  }
  return scores;
}

testing::AssertionResult refused(const std::function<int()>& call, const std::string& reason, int code) {
  testing::internal::CaptureStderr();
  const int result = call();
  const std::string log = testing::internal::GetCapturedStderr();
  if (result == -code && log.starts_with("libvmaf ") && log.find(reason) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "it returned " << result << " and logged: " << log;
}

}  // namespace lockstep::test
