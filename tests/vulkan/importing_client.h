// A program that scores images of its own through libvmaf_vulkan.h, and compares the scores with the CPU's.
#pragma once

#include "app/parity/fixtures.h"
#include "capi/client.h"
#include "support/scoring.h"
#include "vulkan/client_frame.h"

namespace lockstep::test {

using parity::Clip;

constexpr Format kSmall{70, 38};

inline Clip noise(const Format& format = kSmall, int frames = 3, unsigned seed = 0) {
  return parity::make_clip(parity::Content::kNoise, format, frames, seed);
}

// A context with motion and PSNR, which between them notice any wrong sample, frame or order.
class Scoring {
 public:
  Scoring(VmafVulkanState* state, bool chroma) : state_(state), chroma_(chroma) {
    EXPECT_EQ(vmaf_vulkan_import_state(get(), state), 0);
    EXPECT_EQ(vmaf_use_feature(get(), "psnr", dictionary_of(psnr_options())), 0);
    EXPECT_EQ(vmaf_use_feature(get(), "motion", nullptr), 0);
  }

  VmafContext* get() const { return context_.get(); }
  int read(unsigned index) const { return vmaf_vulkan_read_imported_pictures(get(), index); }
  int flush() const { return vmaf_read_pictures(get(), nullptr, nullptr, 0); }

  int import(const VmafVulkanFrame& reference, const VmafVulkanFrame& distorted, unsigned index = 0) const {
    return vmaf_vulkan_import_frames(get(), &reference, &distorted, index);
  }

  void score_frames(ClientFrame& reference, ClientFrame& distorted, unsigned index) const {
    ASSERT_EQ(import(reference.describe(), distorted.describe(), index), 0);
    reference.was_read();
    if (&distorted != &reference) distorted.was_read();
    EXPECT_EQ(read(index), 0);
  }

  int import_image(const VmafVulkanFrame& frame, bool is_reference, unsigned index = 0) const {
    const VmafVulkanImage& image = frame.images[0];
    return vmaf_vulkan_import_image(state_, image.image, image.format, image.layout, image.semaphore,
                                    image.wait_value, frame.w, frame.h, frame.bpc, is_reference ? 1 : 0,
                                    index);
  }

  void import_images(const ClientFrame& reference, const ClientFrame& distorted, unsigned index = 0) const {
    EXPECT_EQ(import_image(reference.describe(), true, index), 0);
    EXPECT_EQ(import_image(distorted.describe(), false, index), 0);
  }

  void expect_cpu_scores(const Clip& clip) const {
    ASSERT_EQ(flush(), 0);
    const ScoreTable psnr = score_pictures("psnr", psnr_options(), clip.reference, clip.distorted);
    for (const std::string& name : log_names(psnr)) expect_column(psnr, name.c_str());
    EXPECT_EQ(log_names(psnr).size(), chroma_ ? 3 : 1);
    expect_column(score_pictures("motion", {}, clip.reference, clip.distorted), kMotion2);
  }

 private:
  OptionMap psnr_options() const { return {{"enable_chroma", chroma_ ? "true" : "false"}}; }

  void expect_column(const ScoreTable& table, const char* name) const {
    const std::vector<double> expected = values_of(table, name);
    std::vector<double> got(expected.size());
    for (unsigned i = 0; i < got.size(); ++i)
      EXPECT_EQ(vmaf_feature_score_at_index(get(), name, &got[i], i), 0);
    EXPECT_EQ(got, expected) << name;
  }

  VmafVulkanState* state_;
  bool chroma_;
  ContextPointer context_ = open_context();
};

// Two frames of a client, and the state on its device.
class Client {
 public:
  explicit Client(bool last_device = false)
      : device({.validate = ClientDevice::can_validate(), .last_device = last_device}) {
    const VmafVulkanSharedDevice shared = device.shared();
    EXPECT_EQ(vmaf_vulkan_state_init_shared(&state, &shared), 0);
  }

  ~Client() {
    vmaf_vulkan_state_free(&state);
    EXPECT_THAT(device.take_complaints(), testing::IsEmpty());
  }

  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  // The plain calls fix the size and the depth for a state's life.
  void renew_state() {
    vmaf_vulkan_state_free(&state);
    ASSERT_EQ(vmaf_vulkan_state_init_external(&state, device.shared().handles), 0);
  }

  void make_frames(const Storage& storage, const Format& format = kSmall) {
    reference = std::make_unique<ClientFrame>(device, storage, format);
    distorted = std::make_unique<ClientFrame>(device, storage, format);
  }

  void write(const Clip& clip, unsigned index) const {
    reference->write(clip.reference[index]);
    distorted->write(clip.distorted[index]);
  }

  // Each frame overwrites the last one's images at once.
  void check_frames(const Storage& storage, const Clip& clip) {
    make_frames(storage, clip.format());
    const Scoring scoring(state, storage.planes > 1);
    for (unsigned i = 0; i < clip.reference.size(); ++i) {
      write(clip, i);
      scoring.score_frames(*reference, *distorted, i);
    }
    scoring.expect_cpu_scores(clip);
  }

  void check_images(const Storage& storage, const Clip& clip, bool chroma, bool with_format = true) {
    renew_state();
    make_frames(storage, clip.format());
    const Scoring scoring(state, chroma);
    for (unsigned i = 0; i < clip.reference.size(); ++i) {
      write(clip, i);
      for (const bool is_reference : {false, true}) {
        VmafVulkanFrame frame = (is_reference ? reference : distorted)->describe();
        if (!with_format) frame.images[0].format = 0;
        EXPECT_EQ(scoring.import_image(frame, is_reference, i), 0);
      }
      EXPECT_EQ(scoring.read(i), 0);
    }
    scoring.expect_cpu_scores(clip);
  }

  // Returns how many of the ways to make such images the device has.
  int check_every_way(Storage storage, const Format& format) {
    int ways = 0;
    for (const VkImageUsageFlags usage : {VK_IMAGE_USAGE_SAMPLED_BIT, VK_IMAGE_USAGE_TRANSFER_SRC_BIT}) {
      for (const VkImageTiling tiling : {VK_IMAGE_TILING_OPTIMAL, VK_IMAGE_TILING_LINEAR}) {
        storage.usage = usage;
        storage.tiling = tiling;
        if (!ClientFrame::is_supported(device, storage)) continue;
        SCOPED_TRACE(testing::Message()
                     << format.describe() << ", VkFormat " << storage.formats.back() << ", shift "
                     << storage.shift << ", usage " << usage << ", tiling " << tiling);
        check_frames(storage, noise(format));
        ++ways;
      }
    }
    return ways;
  }

  ClientDevice device;
  VmafVulkanState* state = nullptr;
  std::unique_ptr<ClientFrame> reference;
  std::unique_ptr<ClientFrame> distorted;
};

}  // namespace lockstep::test
