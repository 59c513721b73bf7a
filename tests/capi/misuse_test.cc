// Every refusal is a negative errno with a logged reason, and leaves the context as it was.
#include <cmath>

#include "capi/client.h"
#include "libvmaf/libvmaf_cuda.h"
#include "model/tiny_models.h"

namespace lockstep::test {
namespace {

// Whatever a test does meanwhile, the clip must end with the right scores.
class Misuse : public testing::Test {
 protected:
  static constexpr unsigned kFrames = 4;

  void SetUp() override { ASSERT_EQ(vmaf_use_features_from_model(vmaf, model), 0); }

  void TearDown() override {
    if (frames_read_ <= kFrames) read_clip(vmaf, kFrames, frames_read_);
    EXPECT_EQ(scores_of(vmaf, model, kFrames), expected_scores(kFrames));
  }

  void read_next() { EXPECT_EQ(read_frame(vmaf, frames_read_++), 0); }

  void finish() {
    read_clip(vmaf, kFrames, frames_read_);
    frames_read_ = kFrames + 1;
  }

  // Offers the next frame, and checks that the pictures stay the caller's.
  int offer(VmafPicture reference, VmafPicture distorted) const {
    const int result = vmaf_read_pictures(vmaf, &reference, &distorted, frames_read_);
    EXPECT_EQ(vmaf_picture_unref(&reference), 0);
    EXPECT_EQ(vmaf_picture_unref(&distorted), 0);
    return result;
  }

  const ContextPointer own_context = open_context(2);
  const ModelPointer own_model = load_model();
  VmafContext* const vmaf = own_context.get();
  VmafModel* const model = own_model.get();
  double score = 0;

 private:
  unsigned frames_read_ = 0;
};

VmafPicture blank(unsigned width, unsigned height, unsigned depth = 8,
                  VmafPixelFormat format = VMAF_PIX_FMT_YUV420P) {
  VmafPicture picture;
  EXPECT_EQ(vmaf_picture_alloc(&picture, format, depth, width, height), 0);
  return picture;
}

TEST_F(Misuse, NullArguments) {
  read_next();
  constexpr auto kMean = VMAF_POOL_METHOD_MEAN;
  VmafPicture picture{};
  VmafModel* loaded = nullptr;
  VmafModelCollection* collection = nullptr;
  VmafModelCollectionScore group{};
  VmafFeatureDictionary* dictionary = dictionary_of({{"a", "b"}});
  const std::vector<std::function<int()>> calls{
      [&] { return vmaf_init(nullptr, {VMAF_LOG_LEVEL_WARNING}); },
      [&] { return vmaf_close(nullptr); },
      [&] { return vmaf_picture_alloc(nullptr, VMAF_PIX_FMT_YUV420P, 8, 32, 32); },
      [&] { return vmaf_picture_unref(nullptr); },
      [&] { return vmaf_feature_dictionary_set(nullptr, "a", "b"); },
      [&] { return vmaf_feature_dictionary_set(&dictionary, nullptr, "b"); },
      [&] { return vmaf_feature_dictionary_set(&dictionary, "a", nullptr); },
      [&] { return vmaf_model_load(nullptr, nullptr, kEstimate); },
      [&] { return vmaf_model_load(&loaded, nullptr, nullptr); },
      [&] { return vmaf_model_load_from_path(&loaded, nullptr, nullptr); },
      [&] { return vmaf_model_collection_load(&loaded, nullptr, nullptr, kEstimate); },
      [&] { return vmaf_model_collection_load_from_path(nullptr, &collection, nullptr, "x"); },
      [&] { return vmaf_model_feature_overload(nullptr, "vif", dictionary); },
      [&] { return vmaf_model_feature_overload(model, nullptr, dictionary); },
      [&] { return vmaf_model_feature_overload(model, "vif", nullptr); },
      [&] { return vmaf_model_collection_feature_overload(model, nullptr, "vif", dictionary); },
      [&] { return vmaf_model_collection_feature_overload(model, &collection, "vif", dictionary); },
      [&] { return vmaf_use_features_from_model(nullptr, model); },
      [&] { return vmaf_use_features_from_model(vmaf, nullptr); },
      [&] { return vmaf_use_features_from_model_collection(vmaf, nullptr); },
      [&] { return vmaf_use_feature(vmaf, nullptr, dictionary); },
      [&] { return vmaf_import_feature_score(vmaf, nullptr, 1, 0); },
      [&] { return vmaf_read_pictures(nullptr, nullptr, nullptr, 0); },
      [&] { return vmaf_read_pictures(vmaf, &picture, nullptr, 0); },
      [&] { return vmaf_read_pictures(vmaf, nullptr, &picture, 0); },
      [&] { return vmaf_score_at_index(vmaf, nullptr, &score, 0); },
      [&] { return vmaf_score_at_index(vmaf, model, nullptr, 0); },
      [&] { return vmaf_score_at_index_model_collection(vmaf, nullptr, &group, 0); },
      [&] { return vmaf_feature_score_at_index(vmaf, nullptr, &score, 0); },
      [&] { return vmaf_score_pooled(nullptr, model, kMean, &score, 0, 0); },
      [&] { return vmaf_score_pooled_model_collection(vmaf, nullptr, kMean, &group, 0, 0); },
      [&] { return vmaf_feature_score_pooled(vmaf, nullptr, kMean, &score, 0, 0); },
      [&] { return vmaf_preallocate_pictures(nullptr, {}); },
      [&] { return vmaf_fetch_preallocated_picture(vmaf, nullptr); },
      [&] { return vmaf_write_output(vmaf, nullptr, VMAF_OUTPUT_FORMAT_XML); },
      [&] { return vmaf_write_output_with_format(vmaf, nullptr, VMAF_OUTPUT_FORMAT_XML, nullptr); },
      [&] { return vmaf_cuda_state_init(nullptr, {}); },
      [&] { return vmaf_cuda_import_state(nullptr, nullptr); },
      [&] { return vmaf_cuda_preallocate_pictures(nullptr, {}); },
      [&] { return vmaf_cuda_fetch_preallocated_picture(vmaf, nullptr); },
  };
  for (size_t i = 0; i < calls.size(); ++i) EXPECT_TRUE(refused(calls[i], "is NULL")) << "call " << i;

  EXPECT_EQ(vmaf_feature_dictionary_free(&dictionary), 0);
  EXPECT_EQ(dictionary, nullptr);
  EXPECT_EQ(vmaf_feature_dictionary_free(&dictionary), 0);
  EXPECT_EQ(vmaf_cuda_state_free(nullptr), 0);
  vmaf_model_destroy(nullptr);
  vmaf_model_collection_destroy(nullptr);
}

TEST_F(Misuse, ARefusedFirstPairFixesNothing) {
  EXPECT_REFUSED(offer(blank(8, 8), blank(8, 8)), "8x8");
  EXPECT_REFUSED(offer(blank(64, 64), blank(64, 64, 10)), "10-bit");
  EXPECT_REFUSED(read_frame(vmaf, 1), "frame 0 was due");
  EXPECT_EQ(vmaf_use_feature(vmaf, "psnr", nullptr), 0);
}

TEST_F(Misuse, MismatchedPictures) {
  read_next();
  EXPECT_REFUSED(offer(blank(kWidth, kHeight), blank(kWidth, kHeight, 10)), "10-bit");
  EXPECT_REFUSED(offer(blank(kWidth, kHeight, 10), blank(kWidth, kHeight, 10)), "10-bit");
  EXPECT_REFUSED(offer(blank(64, 64), blank(64, 64)), "64x64");
  EXPECT_REFUSED(offer(blank(kWidth, kHeight), blank(kWidth, kHeight, 8, VMAF_PIX_FMT_YUV444P)), "4:4:4");

  VmafPicture stretched = blank(kWidth, kHeight - 2);
  stretched.h[0] = kHeight;
  EXPECT_REFUSED(offer(blank(kWidth, kHeight), stretched), "larger than it was allocated");

  finish();
  const ScratchFolder folder;
  EXPECT_EQ(vmaf_write_output(vmaf, folder.path("log").c_str(), VMAF_OUTPUT_FORMAT_XML), 0);
  // Refused pairs must not count as frames.
  EXPECT_THAT(folder.read("log"), testing::HasSubstr("name=\"integer_adm2\" min="));
}

TEST_F(Misuse, PicturesThatAreNotOnLoan) {
  VmafPicture good = blank(kWidth, kHeight);
  VmafPicture released = blank(kWidth, kHeight);
  VmafPicture stale = released;
  EXPECT_EQ(vmaf_picture_unref(&released), 0);
  EXPECT_REFUSED(vmaf_read_pictures(vmaf, &good, &released, 0),
                 "distorted picture was not made by this library");
  EXPECT_REFUSED(vmaf_read_pictures(vmaf, &stale, &good, 0), "has been released");
  EXPECT_REFUSED(vmaf_picture_unref(&stale), "has been released");
  EXPECT_EQ(vmaf_picture_unref(&good), 0);
}

TEST_F(Misuse, SamplesAboveTheDepthsMaximum) {
  const VmafPicture high = blank(kWidth, kHeight, 10);
  static_cast<uint16_t*>(high.data[0])[high.stride[0] / 2 * (kHeight - 1) + kWidth - 1] = 1024;
  EXPECT_REFUSED(offer(blank(kWidth, kHeight, 10), high),
                 "row 49 of plane 0 of the distorted picture has the sample 1024");
}

TEST_F(Misuse, WrongOrder) {
  VmafPicture picture;
  EXPECT_REFUSED(vmaf_fetch_preallocated_picture(vmaf, &picture), "no pictures have been preallocated");
  EXPECT_REFUSED(vmaf_score_at_index(vmaf, model, &score, 0), "no score for frame 0");
  EXPECT_TRUE(std::isnan(score));
  read_next();
  EXPECT_REFUSED(read_frame(vmaf, 0), "frame 1 was due");
  EXPECT_REFUSED(read_frame(vmaf, 2), "frame 1 was due");
  EXPECT_REFUSED(vmaf_use_feature(vmaf, "psnr", nullptr), "before the first picture");
  // The call succeeds because it adds no new feature.
  EXPECT_EQ(vmaf_use_features_from_model(vmaf, model), 0);
  finish();
  EXPECT_REFUSED(read_frame(vmaf, kFrames), "after the flush");
  EXPECT_REFUSED(vmaf_read_pictures(vmaf, nullptr, nullptr, 0), "flushed already");
}

TEST_F(Misuse, BadValues) {
  VmafFeatureDictionary* dictionary = dictionary_of({{"vif_enhn_gain_limit", "-1"}});
  EXPECT_REFUSED(vmaf_use_feature(vmaf, "vif", dictionary), "vif_enhn_gain_limit must be");
  EXPECT_REFUSED(vmaf_use_feature(vmaf, "viff", dictionary), "the nearest is vif");
  EXPECT_EQ(vmaf_feature_dictionary_free(&dictionary), 0);

  VmafPicture picture;
  EXPECT_REFUSED(vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV420P, 8, 0, 0), "0x0");
  EXPECT_REFUSED(vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV420P, 8, 4294967295U, 32), "32768");
  EXPECT_REFUSED(vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV420P, 17, 32, 32), "17");
  EXPECT_REFUSED(vmaf_picture_alloc(&picture, VMAF_PIX_FMT_UNKNOWN, 8, 32, 32), "not a pixel format");
  EXPECT_REFUSED(vmaf_preallocate_pictures(vmaf, {{32, 32, 8, VMAF_PIX_FMT_YUV420P}, 0}), "at least one");

  finish();
  EXPECT_REFUSED(vmaf_score_pooled(vmaf, model, VMAF_POOL_METHOD_NB, &score, 0, 1), "not a pooling method");
  EXPECT_REFUSED(vmaf_score_pooled(vmaf, model, VMAF_POOL_METHOD_MIN, &score, 1, 0), "backwards");
  EXPECT_REFUSED(vmaf_score_pooled(vmaf, model, VMAF_POOL_METHOD_MIN, &score, 0, 4294967295U), "frame 4");
  EXPECT_REFUSED(vmaf_feature_score_at_index(vmaf, "integer_adm", &score, 0), "nearest name is integer_adm2");
}

TEST_F(Misuse, LogsThatCannotBeWritten) {
  const ScratchFolder folder;
  const std::string path = folder.write("log", "kept");
  EXPECT_REFUSED(vmaf_write_output(vmaf, path.c_str(), VMAF_OUTPUT_FORMAT_NONE), "not a log format");
  EXPECT_REFUSED(vmaf_write_output_with_format(vmaf, path.c_str(), VMAF_OUTPUT_FORMAT_CSV, "%s"),
                 "score format");
  EXPECT_EQ(folder.read("log"), "kept");
  EXPECT_REFUSED(vmaf_write_output(vmaf, folder.path("no/log").c_str(), VMAF_OUTPUT_FORMAT_XML),
                 "No such file");
  EXPECT_REFUSED(vmaf_write_output(vmaf, "/dev/full", VMAF_OUTPUT_FORMAT_XML), "No space", ENOSPC);
}

TEST_F(Misuse, FailedLoadsLeaveNull) {
  const ScratchFolder folder;
  const std::string group = folder.write("group.json", linear_collection({1}).dump());
  VmafModel* loaded = model;
  EXPECT_REFUSED(vmaf_model_load_from_path(&loaded, nullptr, group.c_str()), "is a collection");
  EXPECT_EQ(loaded, nullptr);
  EXPECT_REFUSED(vmaf_model_load_from_path(&loaded, nullptr, folder.path("absent").c_str()), "No such file");
  VmafModelCollection* collection = nullptr;
  loaded = model;
  EXPECT_REFUSED(vmaf_model_collection_load(&loaded, &collection, nullptr, kEstimate), "is a single model");
  EXPECT_EQ(loaded, nullptr);
}

}  // namespace
}  // namespace lockstep::test
