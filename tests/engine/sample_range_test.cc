#include "engine/sample_range.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "gpu/transfer.h"
#include "support/devices.h"
#include "support/scoring.h"

namespace lockstep::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// The size is odd, and spans more than one thread group of the kernel in each direction.
constexpr Format kFormat{131, 35, 10};

// Every sample is at the maximum, and the padding is above it.
Picture brightest() {
  const Picture picture = PicturePool(kFormat, kFormat.planes()).take();
  for (int plane = 0; plane < kFormat.planes(); ++plane) {
    for (int y = 0; y < kFormat.plane_height(plane); ++y) {
      uint16_t* row = picture.plane(plane).row<uint16_t>(y);
      std::fill_n(row, picture.plane(plane).pitch / 2, 0xFFFF);
      std::fill_n(row, kFormat.plane_width(plane), 1023);
    }
  }
  return picture;
}

Picture too_bright_at(int plane, int x, int y) {
  const Picture picture = brightest();
  picture.plane(plane).row<uint16_t>(y)[x] = 1024;
  return picture;
}

Plan psnr_on(const DeviceHandle& device) {
  Features features;
  features.add("psnr");
  return {features, kFormat, {.device = device}};
}

// Copies a picture to the device together with its padding, which gpu::upload leaves out.
Picture resident(const DeviceHandle& device, const Picture& picture) {
  const Picture pinned = gpu::picture_pool(device, gpu::Memory::kPinned, kFormat, 3).take();
  for (int plane = 0; plane < 3; ++plane)
    std::fill_n(pinned.plane(plane).data, pinned.plane(plane).pitch * kFormat.plane_height(plane),
                std::byte{0xFF});
  copy_planes(picture, pinned, 3);
  return gpu::upload(device, pinned, 3);
}

void score_pair(const Plan& plan, const Picture& reference, const Picture& distorted) {
  ScoreTable table;
  Scorer scorer(plan, table);
  scorer.push(0, reference, distorted);
  scorer.flush();
}

TEST(SampleRange, ThreadsFindASampleInAnyRow) {
  SampleRangeCheck range(kFormat.planes(), true);
  const Picture good = brightest();
  EXPECT_NO_THROW(range.check(0, good, {&good, 1}));
  for (int plane = 0; plane < kFormat.planes(); ++plane) {
    for (int y = 0; y < kFormat.plane_height(plane); ++y) {
      const Picture bad = too_bright_at(plane, kFormat.plane_width(plane) - 1, y);
      EXPECT_THROW(range.check(0, good, {&bad, 1}), Error);
      EXPECT_THROW(range.check(0, bad, {&good, 1}), Error);
    }
  }
}

TEST(SampleRange, AHostPictureIsRefusedAndTheStreamGoesOn) {
  ScoreTable table;
  Scorer scorer(psnr_on(nullptr), table);
  EXPECT_THAT(
      [&] { scorer.push(0, brightest(), too_bright_at(2, 3, 4)); },
      ThrowsMessage<Error>(HasSubstr("row 4 of plane 2 of the distorted picture has the sample 1024")));
  scorer.push(0, brightest(), brightest());
  scorer.flush();
  EXPECT_EQ(values_of(table, "psnr_y"), std::vector{72.0});
}

using SampleRangeOnDevice = DeviceTest;
LOCKSTEP_TEST_ON_DEVICES(SampleRangeOnDevice);

TEST_P(SampleRangeOnDevice, TheKernelFindsTheCornersButNotThePadding) {
  const Plan plan = psnr_on(device());
  const Picture good = resident(device(), brightest());
  EXPECT_NO_THROW(score_pair(plan, good, good));
  for (int plane = 0; plane < kFormat.planes(); ++plane) {
    for (const int x : {0, kFormat.plane_width(plane) - 1}) {
      for (const int y : {0, kFormat.plane_height(plane) - 1}) {
        const Picture bad = resident(device(), too_bright_at(plane, x, y));
        EXPECT_THAT(
            [&] { score_pair(plan, bad, good); },
            ThrowsMessage<Error>(HasSubstr("frame 0: the reference picture has a sample above the 10-bit")));
        EXPECT_THAT(
            [&] { score_pair(plan, good, bad); },
            ThrowsMessage<Error>(HasSubstr("frame 0: the distorted picture has a sample above the 10-bit")));
      }
    }
  }
}

TEST_P(SampleRangeOnDevice, TheCpuFindsItInWhatItDownloads) {
  const Picture good = resident(device(), brightest());
  EXPECT_NO_THROW(score_pair(psnr_on(nullptr), good, good));
  EXPECT_THAT([&] { score_pair(psnr_on(nullptr), good, resident(device(), too_bright_at(1, 5, 6))); },
              ThrowsMessage<Error>(HasSubstr("a device picture has the sample 1024")));
}

}  // namespace
}  // namespace lockstep::test
