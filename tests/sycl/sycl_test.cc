// libvmaf_sycl.h, and the import of VA surfaces from a stand-in for libva.
#include <unistd.h>

#include <cstring>

#include "backends/sycl/va_importer.h"
#include "capi/client.h"
#include "gpu/transfer.h"
#include "libvmaf/libvmaf_sycl.h"
#include "support/devices.h"
#include "support/scoring.h"
#include "sycl/va_standin.h"

namespace lockstep::test {
namespace {

using testing::HasSubstr;

constexpr unsigned kFrames = 3;

// The picture's size is odd, and exceeds a tile in both directions. Every bit of a sample varies.
Picture noise(int depth, unsigned seed) {
  return make_picture({151, 75, depth}, [&](int x, int y, int plane) {
    return static_cast<int>(((seed * 3 + plane) * 40000 + y * 160 + x) * 2654435761U >> (32 - depth));
  });
}

// Returns a surface that is larger than the picture, as a decoder's is, and is complete only once
// synchronised.
VASurfaceID decode(va::Display& display, const Picture& picture) {
  const Format& format = picture.format();
  VASurfaceID id = VA_INVALID_SURFACE;
  EXPECT_EQ(vaCreateSurfaces(&display, format.depth > 8 ? VA_RT_FORMAT_YUV420_10 : VA_RT_FORMAT_YUV420,
                             format.width + 9, format.height + 5, &id, 1, nullptr, 0),
            VA_STATUS_SUCCESS);
  va::Surface& surface = display.surfaces.at(id);
  surface.decoding = std::make_shared<va::Pixels>(*surface.pixels);
  va::Pixels& pixels = *surface.decoding;
  for (int plane = 0; plane < 3; ++plane) {
    for (int y = 0; y < format.plane_height(plane); ++y) {
      uint8_t* row = &pixels.bytes[(plane > 0 ? pixels.chroma_offset : 0) + y * pixels.pitch];
      for (int x = 0; x < format.plane_width(plane); ++x) {
        const int column = plane > 0 ? 2 * x + plane - 1 : x;
        if (format.depth > 8) {
          reinterpret_cast<uint16_t*>(row)[column] = picture.plane(plane).row<uint16_t>(y)[x] << 6;
        } else {
          row[column] = picture.plane(plane).row<uint8_t>(y)[x];
        }
      }
    }
  }
  return id;
}

std::string bytes_of(const Picture& picture, int planes) {
  const Format& format = picture.format();
  std::string bytes;
  for (int plane = 0; plane < planes; ++plane) {
    for (int y = 0; y < format.plane_height(plane); ++y) {
      bytes.append(picture.plane(plane).row<char>(y), format.plane_width(plane) * format.sample_bytes());
    }
  }
  return bytes;
}

auto open_descriptors() { return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}); }

class VaImport : public DeviceTest {
 protected:
  // The test devices cannot import a DMA-BUF, so its contents are copied to the device instead.
  std::unique_ptr<gpu::Buffer> copy_dma_buf(int descriptor, size_t bytes) const {
    std::vector<std::byte> contents(bytes);
    EXPECT_EQ(pread(descriptor, contents.data(), bytes, 0), std::ssize(contents));
    return gpu::upload(*device(), contents);
  }

  sycl::DmaBufImport in_place() { return std::bind_front(&VaImport::copy_dma_buf, this); }

  void expect_exact(va::Display& display, const sycl::DmaBufImport& import_dma_buf, bool mapped) {
    for (const int depth : {8, 10}) {
      const Picture picture = noise(depth, 1);
      sycl::VaImporter importer(device(), picture.format(), import_dma_buf);
      const auto descriptors = open_descriptors();
      const Picture imported = importer.import(&display, decode(display, picture));
      EXPECT_TRUE(bytes_of(gpu::Downloader(3).on_host(imported), 3) == bytes_of(picture, 3))
          << depth << " bits";
      EXPECT_EQ(open_descriptors(), descriptors);
    }
    EXPECT_EQ(display.maps, mapped ? 2 : 0);
    EXPECT_EQ(display.unmaps, display.maps);
    EXPECT_TRUE(display.images.empty());
  }
};

TEST_P(VaImport, ReadsLinearAndTiledDmaBufsInPlace) {
  for (const uint64_t modifier : {va::kLinear, va::kYTiled, va::kTile4}) {
    SCOPED_TRACE(modifier);
    va::Display display{.export_modifier = modifier};
    expect_exact(display, in_place(), false);
  }
}

TEST_P(VaImport, MapsWhatItCannotReadInPlace) {
  va::Display compressing{.export_modifier = va::kTile4Compressed};
  expect_exact(compressing, in_place(), true);
  va::Display secretive{.export_modifier = std::nullopt, .derives_images = false};
  expect_exact(secretive, in_place(), true);
  va::Display foreign;
  const auto refuse = [](int /*descriptor*/, size_t /*bytes*/) -> std::unique_ptr<gpu::Buffer> {
    throw Error(std::errc::io_error, "it belongs to another GPU");
  };
  expect_exact(foreign, refuse, true);
}

class SyclApi : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (device()) {
      ASSERT_EQ(vmaf_sycl_state_init(&state, {.device_index = -1}), 0);
    }
  }

  void TearDown() override {
    vmaf_sycl_state_free(&state);
    EXPECT_EQ(state, nullptr);
  }

  // Opens a new context that has the SYCL state and measures PSNR.
  void start(bool with_chroma) {
    owner = open_context();
    context = owner.get();
    ASSERT_EQ(vmaf_sycl_import_state(context, state), 0);
    const OptionMap options{{"enable_chroma", with_chroma ? "true" : "false"}};
    ASSERT_EQ(vmaf_use_feature(context, "psnr", dictionary_of(options)), 0);
  }

  void start(bool with_chroma, int depth) {
    start(with_chroma);
    const Format format = noise(depth, 0).format();
    ASSERT_EQ(vmaf_sycl_init_frame_buffers(context, format.width, format.height, depth), 0);
  }

  int upload(const Picture& picture, bool is_reference) const {
    const Format& format = picture.format();
    return vmaf_sycl_upload_plane(state, picture.plane(0).data, picture.plane(0).pitch, is_reference,
                                  format.width, format.height, format.depth);
  }

  int import(va::Display& display, VASurfaceID surface, const Format& format, bool is_reference) const {
    return vmaf_sycl_import_va_surface(state, &display, surface, is_reference, format.width, format.height,
                                       format.depth);
  }

  // Has `read` hand over each pair of a clip, and compares a key's scores with the CPU's.
  void expect_scores(int depth, const char* key,
                     const std::function<int(const Picture&, const Picture&, unsigned)>& read) const {
    std::vector<Picture> reference;
    std::vector<Picture> distorted;
    for (unsigned frame = 0; frame < kFrames; ++frame) {
      reference.push_back(noise(depth, frame));
      distorted.push_back(noise(depth, 10 + 2 * frame));
      ASSERT_EQ(read(reference.back(), distorted.back(), frame), 0);
    }
    ASSERT_EQ(vmaf_flush_sycl(context), 0);
    std::vector<double> scores(kFrames);
    for (unsigned frame = 0; frame < kFrames; ++frame) {
      EXPECT_EQ(vmaf_feature_score_at_index(context, key, &scores[frame], frame), 0);
    }
    EXPECT_EQ(scores, values_of(score_pictures("psnr", {}, reference, distorted), key));
  }

  void expect_uploads_to_score(int depth) {
    expect_scores(depth, "psnr_y", [&](const Picture& reference, const Picture& distorted, unsigned frame) {
      EXPECT_EQ(vmaf_sycl_wait_compute(context), 0);
      EXPECT_EQ(upload(reference, true), 0);
      EXPECT_EQ(upload(distorted, false), 0);
      return vmaf_read_pictures_sycl(context, frame);
    });
  }

  // A test can stand in for a client's own queue only if the host can write the device's memory.
  bool host_can_write_usm() const { return device_info(*device()).kind == DeviceKind::kSoftware; }

  const ScopedVariable no_override{"VMAF_BACKEND", ""};
  VmafSyclState* state = nullptr;
  ContextPointer owner{nullptr, vmaf_close};
  VmafContext* context = nullptr;
};

TEST_P(SyclApi, ListsAndNumbersItsDevices) {
  testing::internal::CaptureStdout();
  const int count = vmaf_sycl_list_devices();
  EXPECT_THAT(testing::internal::GetCapturedStdout(), HasSubstr(device_info(*device()).name));
  start(false);
  VmafSyclState* beyond = nullptr;
  EXPECT_REFUSED(vmaf_sycl_state_init(&beyond, {.device_index = count}), "there is no device");
}

TEST_P(SyclApi, UploadedPlanesScoreAsOnTheCpu) {
  for (const int depth : {8, 10, 16}) {
    start(false, depth);
    expect_uploads_to_score(depth);
  }
}

TEST_P(SyclApi, AModelScoresHostPicturesOnTheDevice) {
  start(true);
  const ModelPointer model = load_model();
  ASSERT_EQ(vmaf_use_features_from_model(context, model.get()), 0);
  EXPECT_EQ(vmaf_sycl_profiling_enable(state), 0);
  read_clip(context, kFrames);
  EXPECT_EQ(scores_of(context, model.get(), kFrames), expected_scores(kFrames));

  char* text = nullptr;
  ASSERT_EQ(vmaf_sycl_profiling_get_string(state, &text), 0);
  const std::unique_ptr<char, void (*)(void*)> profile(text, std::free);
  EXPECT_THAT(text, testing::ContainsRegex("\nvif SCALE=0 DEPTH=8 MATRIX=0 +3 "));

  vmaf_sycl_profiling_disable(state);
  start(false, 8);
  expect_uploads_to_score(8);
  testing::internal::CaptureStdout();
  vmaf_sycl_profiling_print(state);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), text);
}

TEST_P(SyclApi, FrameBuffersMayBeOverwrittenAfterEachRead) {
  if (!host_can_write_usm()) GTEST_SKIP() << "the host cannot write this device's memory";
  start(false, 10);
  std::array<void*, 2> buffers{};
  ASSERT_EQ(vmaf_sycl_get_frame_buffers(context, buffers.data(), nullptr), 0);
  ASSERT_EQ(vmaf_sycl_get_frame_buffers(context, nullptr, &buffers[1]), 0);
  const auto fill = [](void* buffer, const std::string& bytes) {
    std::memcpy(buffer, bytes.data(), bytes.size());
  };
  expect_scores(10, "psnr_y", [&](const Picture& reference, const Picture& distorted, unsigned frame) {
    EXPECT_EQ(vmaf_sycl_wait_compute(context), 0);
    fill(buffers[0], bytes_of(reference, 1));
    fill(buffers[1], bytes_of(noise(16, 0), 1));
    EXPECT_REFUSED(vmaf_read_pictures_sycl(context, frame), "shift those of P010 down");
    fill(buffers[1], bytes_of(distorted, 1));
    return vmaf_read_pictures_sycl(context, frame);
  });

  va::Display display;
  const Picture picture = noise(10, 7);
  const std::string luma = bytes_of(picture, 1);
  ASSERT_EQ(import(display, decode(display, picture), picture.format(), true), 0);
  EXPECT_TRUE(std::string(static_cast<char*>(buffers[0]), luma.size()) == luma);
}

TEST_P(SyclApi, PreallocatedPicturesScoreAsOnTheCpu) {
  for (const auto method :
       {VMAF_SYCL_PICTURE_PREALLOCATION_METHOD_HOST, VMAF_SYCL_PICTURE_PREALLOCATION_METHOD_DEVICE}) {
    if (method == VMAF_SYCL_PICTURE_PREALLOCATION_METHOD_DEVICE && !host_can_write_usm()) continue;
    start(false);
    VmafPicture none;
    EXPECT_REFUSED(vmaf_sycl_picture_fetch(context, &none), "no pictures have been preallocated");
    const VmafSyclPictureConfiguration configuration{{151, 75, 8, VMAF_PIX_FMT_YUV420P}, method};
    ASSERT_EQ(vmaf_sycl_preallocate_pictures(context, configuration), 0);
    EXPECT_REFUSED(vmaf_sycl_preallocate_pictures(context, configuration), "already", EBUSY);
    const auto fetch = [&](const Picture& contents) {
      VmafPicture picture;
      EXPECT_EQ(vmaf_sycl_picture_fetch(context, &picture), 0);
      for (int y = 0; y < contents.format().height; ++y) {
        std::memcpy(static_cast<char*>(picture.data[0]) + y * picture.stride[0],
                    contents.plane(0).row<char>(y), picture.w[0]);
      }
      return picture;
    };
    expect_scores(8, "psnr_y", [&](const Picture& reference, const Picture& distorted, unsigned frame) {
      std::array pair{fetch(reference), fetch(distorted)};
      return vmaf_read_pictures(context, pair.data(), &pair[1], frame);
    });
  }
}

TEST_P(SyclApi, SurfacesOfTwoDisplaysScoreWithTheirChroma) {
  for (const int depth : {8, 10}) {
    for (const char* key : {"psnr_y", "psnr_cb", "psnr_cr"}) {
      start(true, depth);
      std::array<va::Display, 2> displays;
      expect_scores(depth, key, [&](const Picture& reference, const Picture& distorted, unsigned frame) {
        EXPECT_EQ(import(displays[0], decode(displays[0], reference), reference.format(), true), 0);
        EXPECT_EQ(import(displays[1], decode(displays[1], distorted), distorted.format(), false), 0);
        for (va::Display& display : displays) display.surfaces.clear();
        return vmaf_read_pictures_sycl(context, frame);
      });
    }
  }
}

TEST_P(SyclApi, AFailedImportNeverScoresTheFrameBefore) {
  start(true, 8);
  va::Display display;
  const Picture picture = noise(8, 0);
  const Format& format = picture.format();
  for (const bool is_reference : {true, false}) {
    EXPECT_REFUSED(vmaf_read_pictures_sycl(context, 0), "has not been filled");
    ASSERT_EQ(import(display, decode(display, picture), format, is_reference), 0);
  }
  ASSERT_EQ(vmaf_read_pictures_sycl(context, 0), 0);

  EXPECT_REFUSED(import(display, 999, format, true), "invalid VASurfaceID", EIO);
  EXPECT_REFUSED(vmaf_read_pictures_sycl(context, 1), "the reference frame buffer has not been filled");
  EXPECT_REFUSED(import(display, decode(display, noise(10, 0)), format, true), "the VA surface is P010");
  EXPECT_REFUSED(import(display, decode(display, flat_picture({64, 48}, 0)), format, true),
                 "smaller than the frame");
  EXPECT_REFUSED(import(display, 1, {64, 48}, true), "but the frame buffers are 151x75");
  ASSERT_EQ(upload(picture, true), 0);
  EXPECT_REFUSED(vmaf_read_pictures_sycl(context, 1), "a metric needs chroma");
}

TEST_P(SyclApi, MisuseIsRefusedByName) {
  owner = open_context();
  EXPECT_REFUSED(vmaf_sycl_init_frame_buffers(owner.get(), 64, 48, 8), "no SYCL state");
  EXPECT_REFUSED(vmaf_sycl_import_state(owner.get(), nullptr), "the state is NULL");
  start(false);
  EXPECT_REFUSED(upload(noise(8, 0), true), "vmaf_sycl_init_frame_buffers must be called first");
  start(false, 8);
  EXPECT_REFUSED(vmaf_sycl_upload_plane(state, "", 150, 1, 151, 75, 8), "less than a row's 151");
  EXPECT_REFUSED(vmaf_sycl_import_d3d11_surface(state, nullptr, nullptr, 0, 1, 151, 75, 8), "Windows",
                 ENOSYS);
  void* memory = &owner;
  EXPECT_REFUSED(vmaf_sycl_dmabuf_import(state, -1, 4096, &memory), "is not a DMA-BUF");
  EXPECT_EQ(memory, nullptr);
  if (host_can_write_usm()) {
    EXPECT_REFUSED(vmaf_sycl_dmabuf_import(state, STDIN_FILENO, 4096, &memory), "imports no DMA-BUF",
                   ENOTSUP);
  }

  // VMAFx's patch for FFmpeg makes this call.
  vmaf_sycl_state_free(reinterpret_cast<VmafSyclState**>(state));
  expect_uploads_to_score(8);
}

TEST_P(SyclApi, AContextOutlivesItsState) {
  start(false);
  vmaf_sycl_state_free(&state);
  const ModelPointer model = load_model();
  ASSERT_EQ(vmaf_use_features_from_model(context, model.get()), 0);
  read_clip(context, kFrames);
  EXPECT_EQ(scores_of(context, model.get(), kFrames), expected_scores(kFrames));
}

INSTANTIATE_TEST_SUITE_P(On, VaImport, testing::Values("sycl"));
INSTANTIATE_TEST_SUITE_P(On, SyclApi, testing::Values("sycl"));

}  // namespace
}  // namespace lockstep::test
