// The import of Core Video's surfaces, from hand-made ones on the emulation: all of it but locking and
// mapping.
#include <cstring>
#include <list>

#include "app/parity/fixtures.h"
#include "capi/client.h"
#include "capi/surface_import.h"
#include "metal/emulation/emulated_device.h"
#include "support/scoring.h"

namespace lockstep::test {
namespace {

using capi::SurfaceImport;
using parity::Clip;

class Surfaces : public testing::Test {
 protected:
  // The surface's rows have odd padding, and P010's unused bits are not zero.
  metal::Surface surface_of(const Picture& picture, std::string_view pixel_format) {
    const Format& format = picture.format();
    const bool interleaved = pixel_format != "y420";
    const size_t bytes = format.sample_bytes();
    metal::Surface surface;
    for (const char character : pixel_format) surface.pixel_format = surface.pixel_format << 8 | character;
    for (int plane = 0; plane < 3; ++plane) {
      const size_t step = interleaved && plane > 0 ? 2 : 1;
      const bool is_second = interleaved && plane == 2;
      const size_t width = format.plane_width(plane);
      const size_t height = format.plane_height(plane);
      const size_t pitch = (width * step + 7) * bytes;
      if (!is_second) {
        memory_.emplace_back(pitch * height, 0xEE);
        surface.planes.push_back({reinterpret_cast<Address>(memory_.back().data()), pitch, height, width});
      }
      for (size_t i = 0; i < width * height; ++i) {
        const int y = static_cast<int>(i / width);
        const size_t x = i % width;
        const uint16_t word = bytes == 2 ? picture.plane(plane).row<uint16_t>(y)[x] << 6 | 0x2B
                                         : picture.plane(plane).row<uint8_t>(y)[x];
        std::memcpy(&memory_.back().at(y * pitch + (x * step + (is_second ? 1 : 0)) * bytes), &word, bytes);
      }
    }
    return surface;
  }

  // The surfaces are gone before the pair is read.
  void import_pair(const Clip& clip, uint32_t frame, std::string_view pixel_format, unsigned planes) {
    for (const bool is_reference : {false, true}) {
      const metal::Surface surface =
          surface_of((is_reference ? clip.reference : clip.distorted).at(frame), pixel_format);
      for (unsigned plane = 0; plane < planes; ++plane)
        pairs->import(surface, plane, clip.format(), is_reference, frame);
      memory_.clear();
    }
  }

  void start(bool with_chroma = true) {
    pairs.emplace(device);
    context = open_context();
    context->attach(device);
    const OptionMap options{{"enable_chroma", with_chroma ? "true" : "false"}};
    ASSERT_EQ(vmaf_use_feature(context.get(), "psnr", dictionary_of(options)), 0);
    ASSERT_EQ(vmaf_use_feature(context.get(), "motion", nullptr), 0);
  }

  const DeviceHandle device = open_emulation(32);
  std::optional<SurfaceImport> pairs;
  ContextPointer context = open_context();

 private:
  std::list<std::vector<uint8_t>> memory_;
};

TEST_F(Surfaces, ScoreAsTheirPlanarTwinsDo) {
  for (const auto& [pixel_format, depth] : {std::pair{"420v", 8}, {"xf20", 10}, {"y420", 8}}) {
    for (const unsigned planes : {1, 3}) {
      SCOPED_TRACE(fmt::format("{} planes of {}", planes, pixel_format));
      const Clip clip = parity::make_clip(parity::Content::kNoise, {71, 38, depth, Chroma::k420}, 3);
      start(planes == 3);
      for (uint32_t frame = 0; frame < 3; ++frame) import_pair(clip, frame, pixel_format, planes);
      for (uint32_t frame = 0; frame < 3; ++frame) pairs->read(*context, frame);
      context->flush();

      const ScoreTable& table = context->scores(2).table();
      const ScoreTable psnr = score_pictures("psnr", {}, clip.reference, clip.distorted);
      EXPECT_EQ(values_of(table, "psnr_y"), values_of(psnr, "psnr_y"));
      EXPECT_EQ(values_of(table, kMotion2),
                values_of(score_pictures("motion", {}, clip.reference, clip.distorted), kMotion2));
      for (const char* chroma : {"psnr_cb", "psnr_cr"}) {
        if (planes == 3) {
          EXPECT_EQ(values_of(table, chroma), values_of(psnr, chroma));
        } else {
          EXPECT_EQ(table.find(chroma), nullptr);
        }
      }
    }
  }
}

TEST_F(Surfaces, AreRefusedWithTheCause) {
  const Format format{32, 20, 8, Chroma::k420};
  const Picture picture = flat_picture(format, 9);
  const metal::Surface nv12 = surface_of(picture, "420f");
  start();
  const auto import = [&](const metal::Surface& surface, unsigned plane, const Format& as,
                          bool is_reference = true, uint32_t index = 0) {
    return capi::guarded("import", [&] { pairs->import(surface, plane, as, is_reference, index); });
  };
  const auto read = [&] { return capi::guarded("read", [&] { pairs->read(*context, 0); }); };

  EXPECT_REFUSED(import(surface_of(picture, "&8v0"), 0, format), "'&8v0'");
  EXPECT_REFUSED(import(nv12, 3, format), "no plane 3");
  EXPECT_REFUSED(import({nv12.pixel_format, {nv12.planes[0]}}, 2, format), "no plane 1");
  EXPECT_REFUSED(import(nv12, 0, {32, 20, 10}), "bpc is 10");
  EXPECT_REFUSED(import(nv12, 0, {33, 20, 8}), "too small");
  EXPECT_REFUSED(import(nv12, 1, {32, 22, 8}), "too small");
  EXPECT_REFUSED(read(), "nothing was imported");

  EXPECT_EQ(import(nv12, 0, format), 0);
  EXPECT_REFUSED(import(nv12, 0, {30, 20, 8}), "the first import was 32x20");
  EXPECT_REFUSED(read(), "the distorted half");
  EXPECT_EQ(import(nv12, 0, format, false), 0);
  EXPECT_REFUSED(read(), "only luma was imported");
  EXPECT_EQ(import(nv12, 1, format), 0);
  for (const auto& [plane, is_reference] : {std::pair{1, false}, {2, true}, {2, false}}) {
    EXPECT_REFUSED(read(), "all three planes");
    EXPECT_EQ(import(nv12, plane, format, is_reference), 0);
  }
  for (uint32_t index = 1; index < SurfaceImport::kMaxWaiting; ++index)
    EXPECT_EQ(import(nv12, 0, format, true, index), 0);
  EXPECT_REFUSED(import(nv12, 0, format, true, 99), "wait to be read", EBUSY);
  EXPECT_EQ(read(), 0);
  EXPECT_REFUSED(read(), "nothing was imported");
  EXPECT_EQ(import(nv12, 0, format, true, 99), 0);
}

}  // namespace
}  // namespace lockstep::test
