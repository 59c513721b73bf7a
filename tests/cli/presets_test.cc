// Tests the presets of the common test conditions, and compares their PSNR with FFmpeg's.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <string>

#include "cli/command.h"
#include "lockstep/model.h"

namespace lockstep {
namespace {

using nlohmann::ordered_json;

// Makes two frames of 4:2:0 ripples with grain. Deeper videos hold the same values, shifted.
std::string ripples(int side, int depth, int grain) {
  std::string bytes =
      fmt::format("YUV4MPEG2 W{0} H{0} F25:1 Ip C420{1} XCOLORRANGE=FULL\n", side, depth > 8 ? "p10" : "");
  for (int frame = 0; frame < 2; ++frame) {
    bytes += "FRAME\n";
    for (int i = 0; i < side * side * 3 / 2; ++i) {
      const int x = i % side + frame;
      const int y = i / side;
      const int value = (40 + (x * x + y * y) / 50 % 170 + (x * y + i) % (5 + frame + y / 64) * grain)
                        << (depth - 8);
      bytes += static_cast<char>(value);
      if (depth > 8) bytes += static_cast<char>(value >> 8);
    }
  }
  return bytes;
}

class Presets : public CommandTest {
 protected:
  // From this size, float_ssim shrinks the frames unless it is told not to.
  static constexpr int kSide = 384;

  static bool runnable() {
    const std::initializer_list<const char*> metrics{"adm", "vif", "ciede", "cambi", "ssim", "psnr_hvs"};
    return std::ranges::all_of(metrics, has_metric) && model_available("vmaf_v0.6.1");
  }

  void write_videos(int reference_depth, int distorted_depth, int grain) {
    folder.write("ref.y4m", ripples(kSide, reference_depth, 0));
    folder.write("dis.y4m", ripples(kSide, distorted_depth, grain));
  }

  ordered_json log_of(const std::string& flags) {
    EXPECT_EQ(score("--backend cpu --json --precision max -o - " + flags), 0) << err;
    ordered_json log = ordered_json::parse(out);
    log.erase("fps");
    return log;
  }
};

TEST_F(Presets, EachIsItsListOfFlags) {
  if (!runnable()) GTEST_SKIP() << "this build lacks a model or a metric of the presets";
  write_videos(10, 10, 1);
  const auto aom = [&](std::string_view ssim_options, std::string_view more) {
    return log_of(
        fmt::format("-m version=vmaf_v0.6.1:name=vmaf -m version=vmaf_v0.6.1neg:name=vmaf_neg "
                    "--feature psnr=reduced_hbd_peak=true:enable_apsnr=true:min_sse=0.5 --feature ciede "
                    "--feature float_ssim={}enable_db=true:clip_db=true --feature "
                    "float_ms_ssim=enable_db=true:clip_db=true "
                    "--feature psnr_hvs {}",
                    ssim_options, more));
  };
  const std::array expected{aom("", ""), aom("", "--feature cambi"), aom("scale=1:", "--feature cambi")};
  EXPECT_NE(expected[1], expected[2]);
  for (int version = 1; version <= 7; ++version) {
    EXPECT_EQ(log_of(fmt::format("--aom_ctc v{}.0", version)), expected.at(version < 3   ? 0
                                                                           : version < 7 ? 1
                                                                                         : 2))
        << version;
  }
  EXPECT_EQ(log_of("--nflx_ctc v1.0"),
            log_of("-m version=vmaf_4k_v0.6.1:name=vmaf -m version=vmaf_4k_v0.6.1neg:name=vmaf_neg "
                   "--feature psnr=enable_apsnr=true --feature float_ssim=enable_db=true:clip_db=true "
                   "--feature cambi"));
}

TEST_F(Presets, FromVersion6AShallowerVideoIsShifted) {
  if (!runnable()) GTEST_SKIP() << "this build lacks a model or a metric of the presets";
  for (const char* preset : {"--aom_ctc v6.0", "--aom_ctc v7.0"}) {
    write_videos(10, 10, 1);
    const ordered_json expected = log_of(preset);
    write_videos(8, 10, 1);
    EXPECT_EQ(log_of(preset), expected);
    write_videos(10, 8, 1);
    EXPECT_EQ(log_of(preset), expected);
  }
}

TEST_F(Presets, IdenticalVideosGiveAValidLog) {
  if (!runnable()) GTEST_SKIP() << "this build lacks a model or a metric of the presets";
  write_videos(8, 8, 0);
  const ordered_json scores = log_of("--aom_ctc v5.0")["frames"][0]["metrics"];
  for (const char* capped : {"psnr_y", "float_ssim", "float_ms_ssim"})
    EXPECT_EQ(scores.at(capped), 103) << capped;
  for (const char* infinite : {"psnr_hvs", "ciede2000"})
    EXPECT_TRUE(scores.at(infinite).is_null()) << infinite;
}

TEST_F(Presets, PsnrIsThatOfFfmpeg) {
  if (shell("ffmpeg -version") != 0) GTEST_SKIP() << "there is no ffmpeg";
  for (const int depth : {8, 10}) {
    write_videos(depth, depth, 2);
    const ordered_json frames = log_of("-n --feature psnr=enable_mse=true")["frames"];
    ASSERT_EQ(shell("ffmpeg -v error -i dis.y4m -i ref.y4m -lavfi psnr,metadata=print:file=- -f null -"), 0)
        << err;
    for (const auto& [plane, suffix] : {std::pair{"y", "y"}, {"u", "cb"}, {"v", "cr"}}) {
      for (const char* stem : {"psnr", "mse"}) {
        const std::string label = fmt::format("lavfi.psnr.{}.{}=", stem, plane);
        size_t at = 0;
        for (int frame = 0; frame < 2; ++frame, ++at) {
          ASSERT_NE(at = out.find(label, at), std::string::npos) << out;
          const double ours = frames.at(frame)["metrics"].at(fmt::format("{}_{}", stem, suffix));
          // FFmpeg rounds to float, then to six places.
          EXPECT_NEAR(ours, std::stod(out.substr(at + label.size())), 1e-7 * ours + 1e-6) << label;
        }
      }
    }
  }
}

}  // namespace
}  // namespace lockstep
