#include "gpu/repack.h"

#include <gmock/gmock.h>

#include "capi/frame_copier.h"
#include "gpu/transfer.h"
#include "lockstep/error.h"
#include "support/devices.h"

namespace lockstep::test {
namespace {

// The width spans more than one thread group, and is not a whole number of words.
constexpr int kWidth = 261;
constexpr int kHeight = 19;
// The pitch is in samples.
constexpr int kStoredPitch = 2 * kWidth + 3;

class Repack : public DeviceTest {
 protected:
  // Takes the second of two interleaved components, and returns whether stray bits were reported.
  template <class Sample>
  bool check(int depth, int shift, uint32_t stray_bits) {
    std::vector<Sample> stored(kStoredPitch * kHeight);
    for (size_t i = 0; i < stored.size(); ++i) stored[i] = (i * 40503 & ((1U << depth) - 1)) << shift;
    const auto source = gpu::upload(*device(), std::as_bytes(std::span(stored)));
    const auto flag = device()->allocate(sizeof(uint32_t), gpu::Memory::kDevice);
    const auto host_flag = device()->allocate(sizeof(uint32_t), gpu::Memory::kPinned);
    const Format format{kWidth, kHeight, depth, Chroma::k400};
    const Picture picture = gpu::picture_pool(device(), gpu::Memory::kDevice, format, 1).take();

    const gpu::Span flag_span{flag.get(), 0, sizeof(uint32_t)};
    const auto lane = device()->make_lane();
    lane->submit(
        {.clear = flag_span,
         .dispatches = {gpu::Repacker(*device(), format)
                            .dispatch({source->address() + sizeof(Sample), kStoredPitch * sizeof(Sample), 2},
                                      {shift, stray_bits, flag->address()}, picture, 0)},
         .downloads = {{flag_span, host_flag.get()}}});
    lane->wait();

    const Picture result = gpu::Downloader(1).on_host(picture);
    int wrong = 0;
    for (int y = 0; y < kHeight; ++y) {
      for (int x = 0; x < kWidth; ++x) {
        wrong += result.plane(0).row<Sample>(y)[x] != stored[y * kStoredPitch + 2 * x + 1] >> shift;
      }
    }
    EXPECT_EQ(wrong, 0) << depth << " bits, shifted by " << shift;
    return *host_flag->data() != std::byte{0};
  }
};

TEST_P(Repack, ShiftsAndDeinterleaves) {
  EXPECT_FALSE(check<uint8_t>(8, 0, 0));
  EXPECT_FALSE(check<uint16_t>(10, 6, 0x003F));
  EXPECT_FALSE(check<uint16_t>(12, 0, 0xF000));
  EXPECT_FALSE(check<uint16_t>(16, 0, 0));
}

TEST_P(Repack, ReportsStrayBits) { EXPECT_TRUE(check<uint16_t>(10, 6, 0xFC00)); }

// Tests what vmaf_cuda_read_frames does, which is the same on every back end.
TEST_P(Repack, CopiesAP010FrameOrSaysWhyNot) {
  // The frame has 4x4 luma samples, and 2x2 each of U and V.
  std::vector<uint16_t> stored(24);
  for (size_t i = 0; i < stored.size(); ++i) stored[i] = (1000 + i) << 6;
  const auto source = gpu::upload(*device(), std::as_bytes(std::span(stored)));
  const Address luma = source->address();
  const capi::DeviceFrame good{{{{luma, 8, 1}, {luma + 32, 8, 2}, {luma + 34, 8, 2}}}, 6};
  capi::FrameCopier copier(device(), {4, 4, 10}, 3);
  const auto expect_refusal = [&](auto change, const char* cause) {
    capi::DeviceFrame bad = good;
    change(bad);
    EXPECT_THAT(
        [&] {
          copier.copy({good, bad}, 0);
        },
        testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
  };
  expect_refusal([](auto& frame) { frame.shift = 0; }, "above the 10-bit maximum");
  expect_refusal([](auto& frame) { frame.shift = 7; }, "cannot be shifted");
  expect_refusal([](auto& frame) { frame.components[1].first = 0; }, "only luma");
  expect_refusal([](auto& frame) { frame.components[2].pitch = 6; }, "less than its width");

  const Picture copy = gpu::Downloader(3).on_host(copier.copy({good, good}, 0)[1]);
  EXPECT_EQ(copy.plane(0).row<uint16_t>(3)[2], 1014);
  EXPECT_EQ(copy.plane(1).row<uint16_t>(1)[0], 1020);
  EXPECT_EQ(copy.plane(2).row<uint16_t>(1)[1], 1023);
}

LOCKSTEP_TEST_ON_DEVICES(Repack);

}  // namespace
}  // namespace lockstep::test
