#include <algorithm>
#include <atomic>
#include <cstring>
#include <set>
#include <span>
#include <thread>

#include "capi/client.h"
#include "capi/host_cache.h"

namespace lockstep::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr VmafPictureConfiguration pool_of(unsigned count) {
  return {{kWidth, kHeight, 8, VMAF_PIX_FMT_YUV420P}, count};
}

VmafPicture fetch(VmafContext* context) {
  VmafPicture picture;
  EXPECT_EQ(vmaf_fetch_preallocated_picture(context, &picture), 0);
  return picture;
}

TEST(Pictures, HaveLibvmafsSizesAndStrides) {
  VmafPicture picture;
  ASSERT_EQ(vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV422P, 10, 67, 35), 0);
  EXPECT_EQ(picture.pix_fmt, VMAF_PIX_FMT_YUV422P);
  EXPECT_THAT(picture.w, ElementsAre(67, 33, 33));
  EXPECT_THAT(picture.h, ElementsAre(35, 35, 35));
  EXPECT_THAT(picture.stride, ElementsAre(192, 128, 128));
  for (const void* plane : picture.data) EXPECT_EQ(reinterpret_cast<uintptr_t>(plane) % 32, 0);
  EXPECT_EQ(vmaf_picture_unref(&picture), 0);
  EXPECT_THAT(picture.data, Each(nullptr));

  ASSERT_EQ(vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV400P, 8, 67, 35), 0);
  EXPECT_THAT(picture.w, ElementsAre(67, 0, 0));
  EXPECT_THAT(picture.data, ElementsAre(testing::NotNull(), nullptr, nullptr));
  EXPECT_EQ(vmaf_picture_unref(&picture), 0);
}

TEST(Pictures, AreRecycledAndZeroFilled) {
  VmafPicture picture = make_picture(0, Role::kReference);
  const void* memory = picture.data[0];
  EXPECT_EQ(vmaf_picture_unref(&picture), 0);
  ASSERT_EQ(vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV420P, 8, kWidth, kHeight), 0);
  EXPECT_EQ(picture.data[0], memory);
  for (int plane = 0; plane < 3; ++plane) {
    const std::span bytes(static_cast<uint8_t*>(picture.data[plane]),
                          picture.stride[plane] * picture.h[plane]);
    EXPECT_EQ(std::ranges::max(bytes), 0);
  }
  EXPECT_EQ(vmaf_picture_unref(&picture), 0);
}

TEST(Pictures, StayZeroFilledAndFewWhileThreadsCleanThem) {
  constexpr Format kFormat{320, 200, 8, Chroma::k400};
  capi::BlockCleaner cleaner(kFormat);
  std::set<const void*> blocks;
  for (int round = 0; round < 300; ++round) {
    cleaner.clean_spares();
    const Picture picture = capi::allocate_zeroed_picture(kFormat);
    const std::span samples(picture.plane(0).row<uint8_t>(0), kFormat.width * kFormat.height);
    ASSERT_EQ(std::ranges::max(samples), 0);
    std::ranges::fill(samples, 255);
    blocks.insert(samples.data());
  }
  EXPECT_LE(blocks.size(), 9);
}

TEST(Pictures, MayBeCroppedByTheClient) {
  const ContextPointer context = open_context();
  const ModelPointer model = load_model();
  EXPECT_EQ(vmaf_use_features_from_model(context.get(), model.get()), 0);
  VmafPicture reference = make_picture(0, Role::kReference);
  VmafPicture distorted;
  ASSERT_EQ(vmaf_picture_alloc(&distorted, VMAF_PIX_FMT_YUV420P, 8, 2 * kWidth, 2 * kHeight), 0);
  std::ranges::copy(reference.w, distorted.w);
  std::ranges::copy(reference.h, distorted.h);
  distorted.data[0] = static_cast<char*>(distorted.data[0]) + 3 * distorted.stride[0] + 5;
  paint(distorted, 0, Role::kDistorted);
  EXPECT_EQ(vmaf_read_pictures(context.get(), &reference, &distorted, 0), 0);
  read_clip(context.get(), 0);
  EXPECT_EQ(scores_of(context.get(), model.get(), 1), expected_scores(1));
}

TEST(Pictures, AHundredThousandFramesUseTheSameFewBlocks) {
  constexpr unsigned kFrames = 100000;
  const ContextPointer context = open_context(2);
  ASSERT_EQ(vmaf_use_feature(context.get(), "motion", nullptr), 0);
  std::set<const void*> blocks;
  for (unsigned frame = 0; frame < kFrames; ++frame) {
    std::array<VmafPicture, 2> pair{};
    for (VmafPicture& picture : pair) {
      ASSERT_EQ(vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV400P, 8, 32, 20), 0);
      std::memset(picture.data[0], frame % 2 * 8, picture.stride[0] * picture.h[0]);
      blocks.insert(picture.data[0]);
    }
    ASSERT_EQ(vmaf_read_pictures(context.get(), &pair[0], &pair[1], frame), 0);
  }
  read_clip(context.get(), 0);
  EXPECT_LE(blocks.size(), 16);
  double lowest = 0;
  EXPECT_EQ(vmaf_feature_score_pooled(context.get(), kMotion2, VMAF_POOL_METHOD_MIN, &lowest, 1, kFrames - 1),
            0);
  EXPECT_NEAR(lowest, 8, 0.01);
}

TEST(Pool, OfAnySizeKeepsTheStreamGoing) {
  constexpr unsigned kFrames = 8;
  for (const unsigned count : {1, 3}) {
    const ContextPointer context = open_context(3);
    const ModelPointer model = load_model();
    EXPECT_EQ(vmaf_use_features_from_model(context.get(), model.get()), 0);
    ASSERT_EQ(vmaf_preallocate_pictures(context.get(), pool_of(count)), 0);
    for (unsigned frame = 0; frame < kFrames; ++frame) {
      VmafPicture reference = fetch(context.get());
      VmafPicture distorted = fetch(context.get());
      paint(reference, frame, Role::kReference);
      paint(distorted, frame, Role::kDistorted);
      EXPECT_EQ(vmaf_read_pictures(context.get(), &reference, &distorted, frame), 0);
    }
    read_clip(context.get(), 0);
    EXPECT_EQ(scores_of(context.get(), model.get(), kFrames), expected_scores(kFrames));
  }
}

TEST(Pool, NeverLendsMoreThanItsCountToAnyNumberOfThreads) {
  const ContextPointer context = open_context();
  ASSERT_EQ(vmaf_preallocate_pictures(context.get(), pool_of(2)), 0);
  VmafPicture kept = fetch(context.get());
  VmafPicture first = fetch(context.get());
  const void* only_free = first.data[0];
  std::atomic<int> others = 0;
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int round = 0; round < 100; ++round) {
        VmafPicture picture = fetch(context.get());
        others += picture.data[0] != only_free ? 1 : 0;
        std::this_thread::yield();
        vmaf_picture_unref(&picture);
      }
    });
  }
  EXPECT_EQ(vmaf_picture_unref(&first), 0);
  threads.clear();
  EXPECT_EQ(others, 0);
  EXPECT_EQ(vmaf_picture_unref(&kept), 0);
}

TEST(Pool, ItsPicturesOutliveTheContext) {
  ContextPointer context = open_context();
  ASSERT_EQ(vmaf_preallocate_pictures(context.get(), pool_of(2)), 0);
  VmafPicture kept = fetch(context.get());
  VmafPicture racing = fetch(context.get());
  const std::jthread other([&] { EXPECT_EQ(vmaf_picture_unref(&racing), 0); });
  EXPECT_EQ(vmaf_close(context.release()), 0);
  paint(kept, 0, Role::kReference);
  EXPECT_EQ(vmaf_picture_unref(&kept), 0);
}

}  // namespace
}  // namespace lockstep::test
