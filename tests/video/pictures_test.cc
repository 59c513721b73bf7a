// Tests the matching of shape and colour on synthetic pictures.
#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "gpu/transfer.h"
#include "support/devices.h"
#include "video/convert/device_thumbnails.h"
#include "video/match/colour_check.h"
#include "video/match/fields.h"
#include "video/match/shape_search.h"

namespace lockstep::video {
namespace {

using Scene = std::function<double(double x, double y)>;

// The landscape has detail at all scales, and is neither periodic nor symmetric.
double landscape(double x, double y) {
  return 128 + 40 * std::sin(x * x / 2100 + y / 17) + 30 * std::cos(y * y / 900 - x / 23) +
         20 * std::sin(x * y / 700 + x / 3);
}

Picture paint(const Format& format, const Scene& scene) {
  Picture picture = PicturePool(format, format.planes()).take();
  for (int plane = 0; plane < format.planes(); ++plane) {
    for (int y = 0; y < format.plane_height(plane); ++y) {
      for (int x = 0; x < format.plane_width(plane); ++x) {
        const auto sample = std::lround(scene(x + 0.5 + 50 * plane, y + 0.5) * (1 << (format.depth - 8)));
        if (format.depth > 8) {
          picture.plane(plane).row<uint16_t>(y)[x] = sample;
        } else {
          picture.plane(plane).row<uint8_t>(y)[x] = sample;
        }
      }
    }
  }
  return picture;
}

// Returns a black frame whose window shows that part of the landscape.
Picture framed(const Size& frame, const Window& window, const Window& part) {
  return paint({frame.width, frame.height, 8, Chroma::k400}, [&](double x, double y) {
    const double across = (x - window.left) / window.width;
    const double down = (y - window.top) / window.height;
    const bool inside = across > 0 && across < 1 && down > 0 && down < 1;
    return inside ? landscape(part.left + across * part.width, part.top + down * part.height) : 16;
  });
}

constexpr Window kAll{0, 0, 320, 180};

Picture showing(const Size& size, const Window& part) {
  return framed(size, {0, 0, size.width, size.height}, part);
}

ShapeFit shape_of(const Picture& reference, const Picture& distorted,
                  const ShapeSearchSettings& settings = {}) {
  return find_shape(std::array{PicturePair{reference, distorted}}, settings).value();
}

TEST(ShapeSearch, TellsAThinCropFromScaling) {
  const Picture reference = showing({320, 180}, kAll);
  const Window part{5, 2, 312, 176};
  EXPECT_EQ(shape_of(reference, showing(part.size(), part)).geometry, (Geometry{part, {0, 0, 312, 176}}));
  EXPECT_EQ(shape_of(reference, showing(part.size(), kAll)).geometry, (Geometry{kAll, {0, 0, 312, 176}}));
}

TEST(ShapeSearch, FindsBarsOnEitherSideScaledOrNot) {
  const Window film{0, 22, 320, 136};
  const Picture letterboxed = framed({320, 180}, film, film);
  const ShapeFit fit = shape_of(letterboxed, showing({240, 102}, film));
  EXPECT_EQ(fit.geometry, (Geometry{film, {0, 0, 240, 102}}));
  EXPECT_FALSE(fit.loses_picture);
  const Window box{20, 12, 280, 156};
  EXPECT_EQ(shape_of(showing({320, 180}, kAll), framed({320, 180}, box, kAll), {.same_shape = true}).geometry,
            (Geometry{kAll, box}));
  EXPECT_EQ(shape_of(letterboxed, letterboxed, {.same_shape = true}).geometry, (Geometry{kAll, kAll}));
}

TEST(ShapeSearch, SaysWhenMoreThanBarsIsLost) {
  const Window part{40, 0, 240, 180};
  const ShapeFit fit = shape_of(showing({320, 180}, kAll), showing(part.size(), part));
  EXPECT_EQ(fit.geometry.reference, part);
  EXPECT_TRUE(fit.loses_picture);
  EXPECT_FALSE(find_shape(
      std::array{PicturePair{showing({320, 180}, kAll), showing({200, 180}, {900, 700, 200, 180})}}, {}));
}

TEST(ShapeSearch, NamesEachOrientation) {
  const Picture reference = showing({320, 180}, kAll);
  const auto orientation = [&](const Size& size, const Scene& scene) {
    return shape_of(reference, paint({size.width, size.height, 8, Chroma::k400}, scene))
        .geometry.orientation.undoing_filters();
  };
  EXPECT_EQ(orientation({320, 180}, [](double x, double y) { return landscape(320 - x, y); }), "hflip");
  EXPECT_EQ(orientation({320, 180}, [](double x, double y) { return landscape(320 - x, 180 - y); }),
            "hflip,vflip");
  EXPECT_EQ(orientation({180, 320}, [](double x, double y) { return landscape(y, 180 - x); }),
            "transpose=cclock");
}

TEST(ShapeSearch, AnInspectionMeasuresADisplacement) {
  const Picture reference = showing({320, 180}, kAll);
  const Inspection moved = inspect({reference, showing({320, 180}, {-2, 1, 320, 180})});
  EXPECT_EQ(std::pair(moved.right, moved.down), std::pair(2, -1));
  const Inspection sound = inspect({reference, reference});
  EXPECT_TRUE(sound.informative && !sound.other_shape && sound.right == 0 && sound.down == 0);
}

TEST(ShapeSearch, BarsDoNotUndoADisplacement) {
  const Window film{0, 22, 320, 136};
  const std::optional<ShapeFit> fit = find_shape(
      std::array{PicturePair{framed({320, 180}, film, film), framed({320, 180}, {0, 23, 320, 136}, film)}},
      {.same_shape = true});
  EXPECT_EQ(fit.value().geometry, (Geometry{kAll, kAll}));
}

TEST(ShapeSearch, ABarOnOneSideOfADisplacedPictureIsNotCutOffAndScaled) {
  for (const auto& [right, down] : {std::pair(3, 0), {4, 0}, {0, 3}, {6, 4}}) {
    const Picture moved = framed({320, 180}, {right, down, 320, 180}, kAll);
    const std::optional<ShapeFit> fit =
        find_shape(std::array{PicturePair{showing({320, 180}, kAll), moved}}, {.same_shape = true});
    EXPECT_FALSE(fit && fit->geometry.scaled()) << right << ", " << down;
  }
}

TEST(Fields, ADeinterlacedCopyLacksOneField) {
  const Format format{320, 180, 8, Chroma::k400};
  const Picture woven =
      paint(format, [](double x, double y) { return landscape(x + 9 * (static_cast<int>(y) % 2), y); });
  EXPECT_TRUE(has_both_fields(std::array{PicturePair{woven, woven}}, &PicturePair::reference));
  EXPECT_FALSE(
      has_both_fields(std::array{PicturePair{woven, paint(format, landscape)}}, &PicturePair::reference));
}

TEST(Fields, PulldownRepeatsOneFieldAtATime) {
  const auto cycles = [](std::initializer_list<FieldChange> cycle) {
    std::vector<FieldChange> changes;
    for (int i = 0; i < 4; ++i) changes.insert(changes.end(), cycle);
    return changes;
  };
  EXPECT_TRUE(shows_pulldown(cycles({{5, 5}, {0.3, 5}, {5, 5}, {5, 0.3}, {5, 5}})));
  EXPECT_FALSE(shows_pulldown(cycles({{5, 5}, {0.3, 0.3}, {5, 5}, {5, 5}, {5, 5}})));
}

struct Colours {
  double y;
  double cb;
  double cr;
};

std::optional<ColourMismatch> mismatch_after(const std::function<Colours(Colours)>& change) {
  std::array<Thumbnail, 2> luma{};
  std::array<ChromaThumbnails, 2> chroma{};
  for (int cell = 0; cell < kThumbnailCells; ++cell) {
    const Colours source{125 + 100 * std::sin(cell), 30 * std::sin(cell / 7.0), 35 * std::cos(cell / 3.0)};
    for (const size_t side : {0, 1}) {
      const auto [y, cb, cr] = side == 0 ? source : change(source);
      luma.at(side)[cell] = std::clamp<int64_t>(std::llround(y), 0, 255);
      chroma.at(side)[0][cell] = std::lround(128 + cb);
      chroma.at(side)[1][cell] = std::lround(128 + cr);
    }
  }
  ColourCheck check({});
  check.add({luma[0], chroma[0]}, {luma[1], chroma[1]});
  return check.mismatch();
}

TEST(ColourCheck, KnowsTheMappingsBetweenRangesAndBetweenMatrices) {
  const auto to_full = [](Colours in) {
    return Colours{(in.y - 16) * 255 / 219, in.cb * 255 / 224, in.cr * 255 / 224};
  };
  EXPECT_EQ(mismatch_after(to_full).value().distorted_range, Range::kFull);
  const auto to_bt709 = [](Colours in) {
    return Colours{in.y - 0.1156 * in.cb - 0.2079 * in.cr, 1.0186 * in.cb + 0.1146 * in.cr,
                   0.075 * in.cb + 1.0253 * in.cr};
  };
  const ColourMismatch matrices = mismatch_after(to_bt709).value();
  EXPECT_EQ(matrices.reference_matrix + " " + matrices.distorted_matrix, "bt601 bt709");
}

TEST(ColourCheck, AnyOtherChangeIsADistortion) {
  EXPECT_FALSE(mismatch_after([](Colours in) { return in; }));
  EXPECT_FALSE(mismatch_after([](Colours in) { return Colours{(in.y - 16) * 255 / 219, in.cb, in.cr}; }));
  EXPECT_FALSE(mismatch_after([](Colours in) {
    return Colours{(in.y - 16) * 255 / 219 + 4, in.cb * 1.14, in.cr * 1.14};
  }));
  EXPECT_FALSE(mismatch_after([](Colours in) {
    return Colours{in.y * 0.7 + 40, in.cb * 0.88, in.cr * 0.88};
  }));
}

TEST(ColourCheck, OnlyAnAbsentTagGivesWay) {
  const ColourMismatch stretched{Range::kLimited, Range::kFull};
  const SourceInfo tagged{.path = "tagged", .colour = {.range = Range::kLimited}};
  Match match;
  reinterpret_colours(stretched, tagged, {.path = "bare"}, match);
  EXPECT_EQ(match.distorted.range, Range::kFull);
  EXPECT_THAT([&] { reinterpret_colours(stretched, {.path = "bare"}, tagged, match); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("--color_range_dist full")));
}

using ThumbnailsOnDevice = test::DeviceTest;

TEST_P(ThumbnailsOnDevice, EqualThoseOnTheHost) {
  for (const Format& format : {Format{1280, 722, 8}, Format{333, 251, 10, Chroma::k422}}) {
    const Picture picture = paint(format, landscape);
    const Picture uploaded = gpu::upload(device(), picture, 3);
    DeviceThumbnails thumbnails(device(), format, {});
    gpu::Submission submission;
    thumbnails.gather(gpu::components_of(uploaded), {}, submission);
    const std::unique_ptr<gpu::Lane> lane = device()->make_lane();
    lane->submit(submission);
    lane->wait();
    Frame frame;
    thumbnails.give_to(frame);
    EXPECT_EQ(frame.thumbnail, make_thumbnail(picture, 0));
    EXPECT_EQ(*frame.chroma_thumbnails, *make_chroma_thumbnails(picture));
  }
}

LOCKSTEP_TEST_ON_DEVICES(ThumbnailsOnDevice);

}  // namespace
}  // namespace lockstep::video
