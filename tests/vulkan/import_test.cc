// libvmaf_vulkan.h, called by a program with a device and images of its own. The validation layer watches if
// it is installed. LOCKSTEP_REQUIRE_DEVICES may name vulkan, validation and multiplanar, whose lack then
// fails.
#include <bit>
#include <thread>

#include "support/devices.h"
#include "vulkan/importing_client.h"

namespace lockstep::test {
namespace {

constexpr VkFormat kR8 = VK_FORMAT_R8_UNORM;
constexpr VkFormat kR16 = VK_FORMAT_R16_UNORM;
const Storage kPlanar{{kR8, kR8, kR8}};
const Storage kNv12{{VK_FORMAT_G8_B8R8_2PLANE_420_UNORM}, 2};
const Storage kP010{{VK_FORMAT_G10X6_B10X6R10X6_2PLANE_420_UNORM_3PACK16}, 2, 6};
const Storage kP010InTwo{{kR16, VK_FORMAT_R16G16_UNORM}, 2, 6};
const Storage kHostWritten{
    .formats = {kR8, kR8, kR8}, .tiling = VK_IMAGE_TILING_LINEAR, .layout = VK_IMAGE_LAYOUT_GENERAL};

Format deep(int depth, Chroma chroma = Chroma::k420) { return {kSmall.width, kSmall.height, depth, chroma}; }

#define NEED(present, name)                                                    \
  if (!(present)) {                                                            \
    ASSERT_FALSE(is_required(name)) << "there is no " << (name) << " support"; \
    GTEST_SKIP() << "there is no " << (name) << " support";                    \
  }

class Vulkan : public testing::Test {
 protected:
  void SetUp() override {
    NEED(!probe_backend("vulkan").devices.empty(), "vulkan");
    client = std::make_unique<Client>();
  }

  std::unique_ptr<Client> client;
};

TEST_F(Vulkan, TheValidationLayerSeesAMissingBarrier) {
  NEED(ClientDevice::can_validate(), "validation");
  client->make_frames(kPlanar);
  auto* image = std::bit_cast<VkImage>(client->reference->describe().images[0].image);
  const VkClearColorValue black{};
  const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  VkCommandBuffer commands = client->device.begin();
  for (int i = 0; i < 2; ++i) vkCmdClearColorImage(commands, image, kPlanar.layout, &black, 1, &all);
  EXPECT_THAT(client->device.take_complaints(), testing::Contains(testing::HasSubstr("WRITE_AFTER_WRITE")));
}

TEST_F(Vulkan, AnImageForEachPlaneScoresAsOnTheCpu) {
  const std::vector<std::pair<Storage, Format>> cases{{kPlanar, {71, 39}},
                                                      {kPlanar, deep(8, Chroma::k444)},
                                                      {{{kR8}, 1}, deep(8, Chroma::k400)},
                                                      {{{kR8, VK_FORMAT_R8G8_UNORM}, 2}, kSmall},
                                                      {{{kR16, kR16, kR16}}, deep(10, Chroma::k422)},
                                                      {{{kR16, kR16, kR16}}, deep(12)},
                                                      {{{kR16, kR16, kR16}}, deep(16)},
                                                      {kP010InTwo, deep(10)},
                                                      {{kP010InTwo.formats, 2, 4}, deep(12)}};
  for (const auto& [storage, format] : cases) EXPECT_GE(client->check_every_way(storage, format), 2);
  EXPECT_GT(client->device.locks_taken(), 0);
}

TEST_F(Vulkan, AMultiPlanarImageScoresAsOnTheCpu) {
  NEED(ClientFrame::is_supported(client->device, kP010), "multiplanar");
  const std::vector<std::pair<Storage, Format>> cases{
      {kNv12, kSmall},
      {kP010, deep(10)},
      {{{VK_FORMAT_G8_B8_R8_3PLANE_420_UNORM}}, kSmall},
      {{{VK_FORMAT_G8_B8R8_2PLANE_422_UNORM}, 2}, deep(8, Chroma::k422)},
      {{{VK_FORMAT_G12X4_B12X4R12X4_2PLANE_420_UNORM_3PACK16}, 2, 4}, deep(12)},
      {{{VK_FORMAT_G16_B16R16_2PLANE_420_UNORM}, 2}, deep(16)},
      {{{VK_FORMAT_G16_B16_R16_3PLANE_444_UNORM}}, deep(10, Chroma::k444)}};
  for (const auto& [storage, format] : cases) EXPECT_GE(client->check_every_way(storage, format), 2);
}

TEST_F(Vulkan, ThePlainCallsScoreLuma) {
  client->check_images(kPlanar, noise(), false);
  client->check_images({{kR16, kR16, kR16}}, noise(deep(10)), false);
}

TEST_F(Vulkan, ThePlainCallsTakeADecodersImageWithItsChromaOrWithoutItsFormat) {
  NEED(ClientFrame::is_supported(client->device, kP010), "multiplanar");
  for (const auto& [storage, format] : {std::pair(kNv12, kSmall), {kP010, deep(10)}}) {
    client->check_images(storage, noise(format), true);
    client->check_images(storage, noise(format), false);
    client->check_images(storage, noise(format), false, false);
  }
}

TEST_F(Vulkan, AChromaMetricRefusesLumaAlone) {
  client->make_frames(kPlanar);
  client->write(noise(), 0);
  const Scoring scoring(client->state, true);
  scoring.import_images(*client->reference, *client->distorted);
  EXPECT_REFUSED(scoring.read(0), "a metric reads chroma, but only luma");
  VmafVulkanFrame luma = client->reference->describe();
  luma.image_count = 1;
  EXPECT_REFUSED(scoring.import(luma, luma), "a metric reads chroma, but only luma");
}

TEST_F(Vulkan, PixelsMayArriveAfterTheImport) {
  const Clip clip = noise(kSmall, 2);
  for (const bool is_plain : {false, true}) {
    client->make_frames(kHostWritten);
    const Scoring scoring(client->state, !is_plain);
    for (unsigned i = 0; i < clip.reference.size(); ++i) {
      client->reference->promise();
      client->distorted->promise();
      if (is_plain) {
        scoring.import_images(*client->reference, *client->distorted, i);
      } else {
        scoring.score_frames(*client->reference, *client->distorted, i);
      }
      // The pause gives a read that does not wait for the semaphore time to happen.
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      client->reference->deliver(clip.reference[i]);
      client->distorted->deliver(clip.distorted[i]);
      EXPECT_EQ(is_plain ? scoring.read(i) : 0, 0);
    }
    scoring.expect_cpu_scores(clip);
  }
}

TEST_F(Vulkan, ImagesAreFreeAfterTheWaitThoughNotYetScored) {
  const Clip clip = noise({640, 360}, 4);
  client->make_frames(kHostWritten, clip.format());
  const Scoring scoring(client->state, false);
  for (unsigned i = 0; i < 4; ++i) {
    for (const auto& [frame, picture] : {std::pair(client->reference.get(), clip.reference[i]),
                                         {client->distorted.get(), clip.distorted[i]}}) {
      frame->promise();
      frame->deliver(picture);
    }
    scoring.import_images(*client->reference, *client->distorted, i);
    EXPECT_EQ(vmaf_vulkan_wait_compute(client->state), 0);
  }
  EXPECT_REFUSED(scoring.import_image(client->reference->describe(), true, 4), "4 imported frames wait",
                 EBUSY);
  // Making new frames destroys the imported ones.
  client->make_frames(kPlanar);
  for (unsigned i = 0; i < 4; ++i) EXPECT_EQ(scoring.read(i), 0);
  scoring.expect_cpu_scores(clip);
}

TEST_F(Vulkan, ImagesMayBeReusedAtOnceForMoreFramesThanAreInFlight) {
  client->check_frames(kPlanar, noise(kSmall, 45));
}

TEST_F(Vulkan, OneImageMayBeOnBothInputs) {
  Clip clip = noise();
  clip.distorted = clip.reference;
  client->make_frames(kPlanar);
  ClientFrame& frame = *client->reference;
  const Scoring rich(client->state, true);
  const Scoring plain(client->state, false);
  for (unsigned i = 0; i < clip.reference.size(); ++i) {
    frame.write(clip.reference[i]);
    rich.score_frames(frame, frame, i);
    plain.import_images(frame, frame, i);
    EXPECT_EQ(plain.read(i), 0);
  }
  rich.expect_cpu_scores(clip);
  plain.expect_cpu_scores(clip);
}

TEST_F(Vulkan, TwoStatesWorkOnTwoDevicesAtOnce) {
  Client other(true);
  std::jthread thread([&] { other.check_frames(kP010InTwo, noise(deep(10), 12, 1)); });
  client->check_frames(kPlanar, noise(kSmall, 12));
}

TEST_F(Vulkan, OnlyTheNamedPartIsScored) {
  const Clip whole = noise();
  Clip part;
  const auto crop = [](const Picture& picture) {
    return make_picture({40, 24}, [&](int x, int y, int plane) {
      return picture.plane(plane).row<uint8_t>(y + (plane == 0 ? 6 : 3))[x + (plane == 0 ? 10 : 5)];
    });
  };
  std::ranges::transform(whole.reference, std::back_inserter(part.reference), crop);
  std::ranges::transform(whole.distorted, std::back_inserter(part.distorted), crop);
  for (const VkImageUsageFlags usage : {VK_IMAGE_USAGE_SAMPLED_BIT, VK_IMAGE_USAGE_TRANSFER_SRC_BIT}) {
    client->make_frames({{kR8, VK_FORMAT_R8G8_UNORM}, 2, 0, usage});
    const Scoring scoring(client->state, true);
    for (unsigned i = 0; i < whole.reference.size(); ++i) {
      client->write(whole, i);
      std::array frames{client->reference->describe(), client->distorted->describe()};
      for (VmafVulkanFrame& frame : frames)
        std::tie(frame.x, frame.y, frame.w, frame.h) = std::tuple(10, 6, 40, 24);
      ASSERT_EQ(scoring.import(frames[0], frames[1], i), 0);
      client->reference->was_read();
      client->distorted->was_read();
      EXPECT_EQ(scoring.read(i), 0);
    }
    scoring.expect_cpu_scores(part);
  }
}

TEST_F(Vulkan, OnlySumsReachTheHost) {
  uint64_t to_device = 0;
  std::array<uint64_t, 2> to_host{};
  client->check_frames(kPlanar, noise({160, 90}));
  EXPECT_EQ(vmaf_vulkan_transferred_bytes(client->state, &to_device, to_host.data()), 0);
  client->check_frames(kPlanar, noise({320, 180}));
  EXPECT_EQ(vmaf_vulkan_transferred_bytes(client->state, &to_device, &to_host[1]), 0);
  EXPECT_EQ(to_device, 0);
  EXPECT_THAT(to_host[0], testing::AllOf(testing::Gt(0), testing::Lt(160 * 90)));
  EXPECT_EQ(to_host[1], 2 * to_host[0]);
}

TEST_F(Vulkan, SamplesThatWereNotShiftedDownAreRefused) {
  client->make_frames(kP010InTwo, deep(10));
  // The reference is valid, because otherwise the second import might already be refused.
  client->reference->write(flat_picture(deep(10), 0));
  client->distorted->write(noise(deep(10)).distorted[0]);
  const Scoring plain(client->state, false);
  plain.import_images(*client->reference, *client->distorted);
  EXPECT_REFUSED(plain.read(0), "above the 10-bit maximum");

  const Scoring rich(client->state, true);
  VmafVulkanFrame frame = client->distorted->describe();
  frame.shift = 0;
  EXPECT_EQ(rich.import(frame, frame), 0);
  EXPECT_EQ(rich.read(0), 0);
  EXPECT_REFUSED(rich.flush(), "above the 10-bit maximum");
  double score = 0;
  EXPECT_REFUSED(vmaf_feature_score_at_index(rich.get(), "psnr_y", &score, 0), "above the 10-bit maximum");
}

TEST_F(Vulkan, ABadImageIsRefusedWithItsCauseAndChangesNothing) {
  const Clip clip = noise(kSmall, 1);
  client->make_frames(kPlanar);
  client->write(clip, 0);
  const Scoring scoring(client->state, false);
  const VmafVulkanFrame good = client->reference->describe();
  EXPECT_REFUSED(scoring.read(0), "nothing was imported");
  EXPECT_EQ(scoring.import_image(good, true), 0);
  EXPECT_REFUSED(scoring.read(0), "the distorted half");

  struct Fault {
    void (*make)(VmafVulkanFrame&);
    const char* cause;
    const char* plain_cause = nullptr;
  };
  for (const Fault& fault : std::initializer_list<Fault>{
           {[](auto& frame) { frame.images[0].image = 0; }, "null handle", "null handle"},
           {[](auto& frame) { frame.images[0].format = VK_FORMAT_R8G8B8A8_UNORM; }, "not supported",
            "not supported"},
           {[](auto& frame) { frame.images[0].layout = VK_IMAGE_LAYOUT_UNDEFINED; }, "UNDEFINED",
            "UNDEFINED"},
           {[](auto& frame) { frame.w -= 2; }, "the distorted one is 68x38", "but the first was 70x38"},
           {[](auto& frame) { frame.bpc = 9; }, "do not hold 9-bit", "bpc must be"},
           {[](auto& frame) { frame.images[0].usage = VK_IMAGE_USAGE_STORAGE_BIT; }, "needs TRANSFER_SRC"},
           {[](auto& frame) { frame.images[1].signal_value = 1; }, "is not above"},
           {[](auto& frame) { frame.images[1].semaphore = 0; }, "semaphore to signal"},
           {[](auto& frame) { frame.image_count = 2; }, "have 2 components"},
           {[](auto& frame) { frame.image_count = 4; }, "1 to 3 images"},
           {[](auto& frame) { frame.x = 1; }, "splits the chroma"}}) {
    VmafVulkanFrame bad = client->distorted->describe();
    fault.make(bad);
    EXPECT_REFUSED(scoring.import(good, bad), fault.cause);
    if (fault.plain_cause == nullptr) continue;
    EXPECT_REFUSED(scoring.import_image(bad, false), fault.plain_cause);
  }
  EXPECT_REFUSED(vmaf_vulkan_import_frames(scoring.get(), &good, nullptr, 0), "the distorted frame");
  EXPECT_REFUSED(vmaf_vulkan_import_frames(open_context().get(), &good, &good, 0), "no Vulkan state");

  EXPECT_EQ(scoring.import_image(client->distorted->describe(), false), 0);
  EXPECT_EQ(scoring.read(0), 0);
  EXPECT_REFUSED(scoring.import(good, good, 1), "but the first was");
  scoring.expect_cpu_scores(clip);
  scoring.import_images(*client->reference, *client->distorted, 1);
  EXPECT_REFUSED(scoring.read(1), "after the flush");
}

TEST_F(Vulkan, AnUnfitDeviceIsRefusedWithItsCause) {
  const auto init = [&](auto change) {
    VmafVulkanSharedDevice shared = client->device.shared();
    change(shared);
    VmafVulkanState* state = nullptr;
    return vmaf_vulkan_state_init_shared(&state, &shared);
  };
  const VkPhysicalDeviceFeatures2 few{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, nullptr, {.shaderInt64 = VK_TRUE}};
  EXPECT_REFUSED(init([&](auto& shared) { shared.enabled_features = &few; }),
                 "without storageBuffer16BitAccess", ENODEV);
  EXPECT_REFUSED(init([](auto& shared) { shared.handles.api_version = VK_API_VERSION_1_1; }), "1.2 is needed",
                 ENODEV);
  EXPECT_REFUSED(init([](auto& shared) { shared.handles.queue = 0; }), "the queue is a null handle");
  EXPECT_REFUSED(init([](auto& shared) { shared.handles.queue_family_index = 99; }), "family 99");
  EXPECT_REFUSED(init([](auto& shared) { shared.unlock_queue = nullptr; }), "together");
  VmafVulkanState* state = nullptr;
  EXPECT_REFUSED(vmaf_vulkan_state_init_external(&state, {}), "the instance is a null handle");
  EXPECT_REFUSED(vmaf_vulkan_state_init(&state, {.device_index = 99}), "99");
  EXPECT_REFUSED(vmaf_vulkan_wait_compute(nullptr), "the state");
}

TEST_F(Vulkan, DevicesAreListed) {
  EXPECT_EQ(vmaf_vulkan_available(), 1);
  testing::internal::CaptureStdout();
  EXPECT_EQ(vmaf_vulkan_list_devices(), probe_backend("vulkan").devices.size());
  EXPECT_THAT(testing::internal::GetCapturedStdout(), testing::StartsWith("vulkan 0: "));
}

TEST_F(Vulkan, WithoutAPoolAPictureIsLikeThoseReadSoFar) {
  const Scoring scoring(client->state, true);
  VmafPicture picture;
  EXPECT_REFUSED(vmaf_vulkan_picture_fetch(scoring.get(), &picture), "no pictures");
  EXPECT_EQ(read_frame(scoring.get(), 0), 0);
  ASSERT_EQ(vmaf_vulkan_picture_fetch(scoring.get(), &picture), 0);
  EXPECT_EQ(picture.w[1], kWidth / 2);
  EXPECT_EQ(vmaf_picture_unref(&picture), 0);
}

TEST_F(Vulkan, AStateOfItsOwnScoresHostPictures) {
  VmafVulkanState* state = nullptr;
  ASSERT_EQ(vmaf_vulkan_state_init(&state, {.device_index = -1, .max_outstanding_frames = 99}), 0);
  EXPECT_EQ(vmaf_vulkan_state_max_outstanding_frames(state), 8);
  VmafVulkanSharedDevice device{};
  EXPECT_EQ(vmaf_vulkan_state_device(state, &device), 0);
  EXPECT_NE(device.handles.queue, 0);
  for (const auto method :
       {VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_HOST, VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_DEVICE}) {
    const Scoring scoring(state, true);
    const VmafVulkanPictureConfiguration pool{{kWidth, kHeight, 8, VMAF_PIX_FMT_YUV420P}, method};
    EXPECT_EQ(vmaf_vulkan_preallocate_pictures(scoring.get(), pool), 0);
    EXPECT_REFUSED(vmaf_vulkan_preallocate_pictures(scoring.get(), pool), "already", EBUSY);
    Clip clip;
    for (unsigned i = 0; i < 5; ++i) {
      VmafPicture reference;
      VmafPicture distorted;
      ASSERT_EQ(vmaf_vulkan_picture_fetch(scoring.get(), &reference), 0);
      ASSERT_EQ(vmaf_vulkan_picture_fetch(scoring.get(), &distorted), 0);
      paint(reference, i, Role::kReference);
      paint(distorted, i, Role::kDistorted);
      EXPECT_EQ(vmaf_read_pictures(scoring.get(), &reference, &distorted, i), 0);
      clip.reference.push_back(plain_picture(i, Role::kReference));
      clip.distorted.push_back(plain_picture(i, Role::kDistorted));
    }
    scoring.expect_cpu_scores(clip);
  }
  uint64_t to_device = 0;
  uint64_t to_host = 0;
  EXPECT_EQ(vmaf_vulkan_transferred_bytes(state, &to_device, &to_host), 0);
  EXPECT_GT(to_device, 20 * kWidth * kHeight);
  vmaf_vulkan_state_free(&state);
  EXPECT_EQ(state, nullptr);
}

}  // namespace
}  // namespace lockstep::test
