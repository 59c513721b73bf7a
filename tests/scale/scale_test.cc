// The plain definition against FFmpeg and known values. `vmaf parity` holds the other paths to it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <unistd.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <fstream>

#include "app/parity/scaler_gate.h"
#include "core/arithmetic.h"
#include "core/grid.h"

namespace lockstep::test {
namespace {

using scale::Change;
using scale::Filter;
using testing::ElementsAre;

TEST(Taps, FoldTheBorderBeforeRounding) {
  const scale::Taps taps = scale::make_taps(1280, 1920, scale::kBitsAcross, Filter::kBicubic);
  EXPECT_THAT(std::span(taps.places).first(3), ElementsAre(0, 0, 0));
  EXPECT_THAT(taps.of(0), ElementsAre(17506, -1122, 0, 0));
  EXPECT_THAT(taps.of(1), ElementsAre(8763, 8764, -1143, 0));
  EXPECT_THAT(taps.of(2), ElementsAre(-1138, 15398, 2352, -228));
  EXPECT_EQ(taps.extent(), 1280);
}

TEST(Taps, ServeOnlyTheExactFlags) {
  EXPECT_EQ(scale::filter_for("bitexact+lanczos+accurate_rnd"), Filter::kLanczos);
  EXPECT_EQ(scale::filter_for("+bilinear+accurate_rnd+bitexact"), Filter::kBilinear);
  for (const char* flags : {"bicubic", "bicubic+bitexact", "spline+accurate_rnd+bitexact",
                            "bicubic+accurate_rnd+bitexact+full_chroma_int"})
    EXPECT_EQ(scale::filter_for(flags), std::nullopt) << flags;
}

// Converts a flat 8-bit picture, and returns the luma and Cb of the result.
std::pair<int, int> convert_flat(Change change, int level) {
  const Picture source = parity::noise_to_scale(change.from);
  for (int plane = 0; plane < change.from.planes(); ++plane) {
    for (int y = 0; y < change.from.plane_height(plane); ++y)
      std::fill_n(source.plane(plane).row<uint8_t>(y), change.from.plane_width(plane), level);
  }
  const Picture result = parity::scale_on({}, change, source);
  return {samples_of<int>(result, 0)(1, 1), samples_of<int>(result, 1)(1, 1)};
}

TEST(Scaling, MapsTheEndsOfTheRanges) {
  using Levels = std::pair<int, int>;
  const Change to_limited{.from = {8, 8}, .to = {12, 12, 10}, .from_full_range = true};
  EXPECT_EQ(convert_flat(to_limited, 0), Levels(64, 62));
  EXPECT_EQ(convert_flat(to_limited, 128).second, 512);
  EXPECT_EQ(convert_flat(to_limited, 255), Levels(940, 958));
  const Change to_full{.from = {8, 8}, .to = {8, 8, 10}, .to_full_range = true};
  EXPECT_EQ(convert_flat(to_full, 16).first, 0);
  EXPECT_EQ(convert_flat(to_full, 128).second, 512);
  EXPECT_EQ(convert_flat(to_full, 235).first, 1023);
  EXPECT_EQ(convert_flat(to_full, 255), Levels(1023, 1023));
}

TEST(Scaling, RepeatsTopBitsOnlyWhereNothingElseChanges) {
  using Levels = std::pair<int, int>;
  EXPECT_EQ(convert_flat({.from = {8, 8}, .to = {8, 8, 10}, .repeat_top_bits = true}, 255),
            Levels(1023, 1020));
  EXPECT_EQ(convert_flat({.from = {8, 8}, .to = {12, 8, 10}, .repeat_top_bits = true}, 255),
            Levels(1020, 1020));
  EXPECT_EQ(convert_flat({.from = {8, 8, 8, Chroma::k400}, .to = {8, 8, 10}}, 255), Levels(1020, 512));
}

TEST(Scaling, EveryInstructionSetAgreesOnSmallPictures) {
  std::vector<Change> changes = parity::other_changes();
  // The ratio decides how the samples of a row are fetched.
  for (const int width : {400, 201, 150, 133, 100, 67, 50, 30}) {
    for (const int depth : {8, 10, 16}) changes.push_back({{200, 40, depth}, {width, width / 5, depth}});
  }
  for (const Change& change : changes) {
    const Picture source = parity::noise_to_scale(change.from);
    const Picture expected = parity::scale_on({}, change, source);
    for (const parity::Unit& unit : parity::simd_units())
      EXPECT_EQ(parity::largest_difference(parity::scale_on(unit, change, source), expected), 0)
          << unit.name();
  }
}

#ifdef FFMPEG
std::string ffmpeg_name(const Format& format) {
  return std::array{"gray", "yuv420p", "yuv422p", "yuv444p"}.at(static_cast<size_t>(format.chroma)) +
         (format.depth > 8 ? fmt::format("{}le", format.depth) : "");
}

// FFmpeg stores chroma rounded up.
template <class Visit>
void for_each_stored_row(const Format& format, Visit visit) {
  for (int plane = 0; plane < format.planes(); ++plane) {
    for (int y = 0; y < divide_up(format.height, 1 << format.shift_y(plane)); ++y)
      visit(plane, y, divide_up(format.width, 1 << format.shift_x(plane)) * format.sample_bytes());
  }
}

TEST(Scaling, HasTheSamplesOfFfmpeg) {
  const std::string path = testing::TempDir() + fmt::format("scale_test_{}.yuv", ::getpid());
  for (const Change& change : parity::changes_of_size()) {
    const auto& [from, to] = std::pair(change.from, change.to);
    const Picture source = parity::noise_to_scale(from);
    std::ofstream file(path, std::ios::binary);
    for_each_stored_row(
        from, [&](int plane, int y, int bytes) { file.write(source.plane(plane).row<char>(y), bytes); });
    file.close();
    const std::string command = fmt::format(
        "'{}' -v error -f rawvideo -pix_fmt {} -s {}x{} -i '{}' -vf "
        "scale={}:{}:flags={}+accurate_rnd+bitexact:in_range=tv:out_range=tv,format={} -f rawvideo -",
        FFMPEG, ffmpeg_name(from), from.width, from.height, path, to.width, to.height,
        std::array{"bicubic", "bilinear", "lanczos"}.at(static_cast<size_t>(change.filter)), ffmpeg_name(to));
    // NOLINTNEXTLINE(bugprone-command-processor): The command is the test's own.
    const std::unique_ptr<FILE, int (*)(FILE*)> output(::popen(command.c_str(), "r"), ::pclose);
    const Picture ours = parity::scale_on({}, change, source);
    int wrong_rows = 0;
    for_each_stored_row(change.to, [&](int plane, int y, int bytes) {
      std::string theirs(bytes, 0);
      const bool whole = std::fread(theirs.data(), bytes, 1, output.get()) == 1;
      const size_t own_bytes =
          y < change.to.plane_height(plane) ? change.to.plane_width(plane) * change.to.sample_bytes() : 0;
      wrong_rows +=
          whole && theirs.starts_with(std::string_view(ours.plane(plane).row<char>(y), own_bytes)) ? 0 : 1;
    });
    EXPECT_EQ(wrong_rows, 0) << command;
  }
  std::filesystem::remove(path);
}
#endif

}  // namespace
}  // namespace lockstep::test
