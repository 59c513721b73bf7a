#include <string>
#include <utility>
#include <vector>

#include "cli/command.h"
#include "lockstep/device.h"
#include "lockstep/model.h"
#include "lockstep/report.h"
#include "model/tiny_models.h"

namespace lockstep {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Command = CommandTest;
using Cases = std::vector<std::pair<std::string, std::string>>;

// The score is twice the mean of 20 log10(255 / n), for n from 1 to 4.
const std::string kScore = "82.459495";
const std::string kPsnr = "-n --feature psnr ";

TEST_F(Command, PrintsTheScoreUnlessALogTakesIt) {
  ASSERT_EQ(score("-m path=psnr.json"), 0) << err;
  EXPECT_EQ(err, "psnr.json: " + kScore + "\n");
  EXPECT_EQ(out, "");
  ASSERT_EQ(score("-m path=psnr.json --precision 3 -q"), 0);
  EXPECT_EQ(err, "psnr.json: 82.5\n");
  ASSERT_EQ(score("-m path=psnr.json -o log"), 0);
  EXPECT_EQ(out + err, "");
  ASSERT_EQ(score(kPsnr + "--frame_cnt 1"), 0);
  EXPECT_THAT(err, StartsWith("psnr_y: 48.130804\n"));
}

TEST_F(Command, ATerminalGetsProgressUnlessQuiet) {
  ASSERT_EQ(score_on_terminal("-m path=psnr.json -o log"), 0);
  EXPECT_THAT(err, AllOf(StartsWith("VMAF version"), HasSubstr(" 25%  1/4 frames"), HasSubstr(" left"),
                         HasSubstr("100%"), HasSubstr(kScore)));
  ASSERT_EQ(score_on_terminal("-m path=psnr.json -o log -q"), 0);
  EXPECT_EQ(err, "");
}

TEST_F(Command, EverySpellingGivesTheSameScore) {
  ASSERT_EQ(shell("cp psnr.json 'C:\\a=b.json' && cp psnr.json 'a:b.json' && cp dis.y4m './-é: %s.y4m'"), 0);
  for (const char* line :
       {"vmaf --ref=ref.y4m -qddis.y4m --mod path=psnr.json -c x --cpumask -1 --threads 0x2",
        "vmaf -r absent -r ref.y4m --d '-é: %s.y4m' -m path=psnr.json:name=n:disable_clip --threads -1",
        "vmaf -r ref.y4m -d dis.y4m -m 'path=C:\\a=b.json:name=n' --threads 0",
        "vmaf -r ref.y4m -d dis.y4m -m 'name=n:path=\"a:b.json\"' --w 32 --he 32 --p 420 --b 8",
        "vmaf -r ref.y4m -d dis.y4m -m ' name = n: path = psnr.json \r' --feature 'motion\r'",
        "vmaf -r ref.y4m -d dis.y4m -m psnr.json:disable_clip=True --frame-cnt=4 --align=0 --quiet=1",
        "vmaf -r ref.y4m -d dis.y4m -m ./psnr.json --fail 1 --st",
        "cat dis.y4m | vmaf -r ref.y4m -d - -m path=psnr.json",
        "vmaf -r /dev/stdin -d dis.y4m -m path=psnr.json <ref.y4m"}) {
    EXPECT_EQ(shell(line + std::string(" --strict")), 0) << line;
    EXPECT_THAT(err, HasSubstr(".json: " + kScore + "\n")) << line;
  }
}

TEST_F(Command, FeatureOptionsFollowAColonOrAnEqualsSign) {
  for (const char* feature :
       {"psnr:enable_mse=true:enable_chroma=false", "psnr=enable_mse=true:enable_chroma=false"}) {
    ASSERT_EQ(score("-n --csv -o - --frame_cnt 1 --feature " + std::string(feature)), 0) << err;
    EXPECT_EQ(out, "Frame,psnr_y,mse_y,\n0,48.130804,1.000000,\n");
  }
}

TEST_F(Command, OverloadsReachTheModelsMetrics) {
  ASSERT_EQ(score("-m path=psnr.json:psnr.enable_mse=true --strict -n --csv -o -"), 0) << err;
  EXPECT_THAT(out, AllOf(HasSubstr("mse_y"), Not(HasSubstr("vmaf"))));
}

TEST_F(Command, ACollectionLoadsByPathWithoutComplaint) {
  folder.write("group.json", linear_collection({1, 3}, "psnr_y").dump());
  ASSERT_EQ(score("-m path=group.json --csv -o - --strict"), 0) << err;
  EXPECT_EQ(err, "");
  EXPECT_THAT(out, HasSubstr("vmaf_bagging"));
}

TEST_F(Command, SkipsCountsAndSubsamples) {
  ASSERT_EQ(
      score(
          "-n --feature psnr:enable_chroma=false --csv -o - --frame_skip_dist 1 --frame_cnt 3 --subsample 2"),
      0);
  EXPECT_EQ(out, "Frame,psnr_y,\n0,36.089604,\n2,32.567779,\n");
}

TEST_F(Command, UsageErrorsExitWithOne) {
  const Cases cases{{"--threads abc", "--threads: must be a whole number"},
                    {"--subsample 2x", "whole number"},
                    {"--cpumask all", "--cpumask: must be a whole number"},
                    {"-w 32 -h 32", "needs all of"},
                    {"-w -1", "limit of 1 to 32768"},
                    {"-h 0", "limit of 1 to 32768"},
                    {"-p 411", "420, 422 or 444"},
                    {"-b 7", "8, 10, 12 or 16"},
                    {"-o", "-o needs a value"},
                    {"--subsample -2", "limit of 0 to"},
                    {"--frame_cnt 4294967297", "limit of 0 to"},
                    {"--frame_skip_ref 010", "leading zero"},
                    {"-m name=x", "needs version=NAME or path=FILE"},
                    {"-m path=psnr.json:", "empty item"},
                    {"-m path=psnr.json:nme=x", "nearest is name"},
                    {"-m 'path=\"psnr.json'", "quote"},
                    {"-m path=psnr.json -m path=psnr.json", "two models are named \"vmaf\""},
                    {"--feature psnr=enable_mse", "enable_mse needs a value"},
                    {"--precision 18", "--precision"},
                    {"--backend opencl", "auto, cpu, cuda"},
                    {"--aom_ctc proposed", "v7.0"},
                    {"--nflx_ctc v2.0", "v1.0"}};
  for (const auto& [flags, cause] : cases) {
    EXPECT_EQ(score(flags), 1) << flags;
    EXPECT_THAT(err, AllOf(HasSubstr(cause), HasSubstr("\n\nUsage: vmaf")));
  }
  EXPECT_EQ(shell("vmaf -d dis.y4m"), 1);
  EXPECT_THAT(err, HasSubstr("give -r FILE"));
}

TEST_F(Command, WhatCannotStartExitsWith255) {
  folder.write("tiny.y4m", "YUV4MPEG2 W1 H1 Cmono\nFRAME\nx");
  const Cases cases{{"-m version=vmaf_v9", "vmaf_v9"},
                    {"-m path=ref.y4m", "ref.y4m"},
                    {"-n --feature psrn", "psrn"},
                    {"-n --feature psnr:min_sse=-1", "min_sse must be"},
                    {kPsnr + "-d absent", "cannot open \"absent\""},
                    {"-n --feature motion -r tiny.y4m -d tiny.y4m", "motion"},
                    {kPsnr + "--backend metal", "metal"},
                    {kPsnr + "--hip_device 0", "hip"},
                    {"-n --feature psnr_metal", "metal"},
                    {kPsnr + "--sycl_device 99", "sycl"},
                    {kPsnr + "--backend vulkan --device 99", "vulkan"},
                    {kPsnr + "--device 99", "--device 99"},
                    {kPsnr + "--backend vulkan --no_vulkan", "--no_vulkan forbids"},
                    {"-n --feature psnr_cuda --gpumask 1", "--gpumask forbids"}};
  for (const auto& [flags, cause] : cases) {
    const char* start =
        flags.find("-d ") == std::string::npos ? "vmaf -r ref.y4m -d dis.y4m " : "vmaf -r ref.y4m ";
    EXPECT_EQ(shell(start + flags + " -o log"), 255) << flags;
    EXPECT_THAT(err, AllOf(StartsWith("vmaf: error: "), HasSubstr(cause)));
    EXPECT_FALSE(std::filesystem::exists(folder.path("log")));
  }
}

TEST_F(Command, AModelScoresFromSeventeenSamplesASideAndSaysSoBelow) {
  if (!has_metric("adm") || !has_metric("vif")) GTEST_SKIP() << "this build lacks adm or vif";
  const std::string flags = "-r /dev/zero -d /dev/zero -p 444 -b 8 --frame_cnt 2 -m version=vmaf_estimate";
  for (const char* threads : {" --threads 0", " --threads 2"}) {
    EXPECT_EQ(shell("vmaf -w 17 -h 16 " + flags + threads), 255);
    EXPECT_THAT(err, HasSubstr("adm: needs frames of at least 17x17, not 17x16"));
    EXPECT_EQ(shell("vmaf -w 17 -h 17 " + flags + threads), 0) << err;
  }
}

TEST_F(Command, AMetricThatFailsInMidRunFailsTheRunWithOrWithoutThreads) {
  if (!has_metric("cambi")) GTEST_SKIP() << "this build lacks cambi";
  for (const char* threads : {"0", "2"}) {
    EXPECT_EQ(shell("ulimit -f 64; vmaf -r /dev/zero -d /dev/zero -w 216 -h 32 -p 420 -b 8 --frame_cnt 20 -n "
                    "--feature cambi:heatmaps_path=maps --feature psnr -o log --threads " +
                    std::string(threads)),
              234);
    EXPECT_THAT(err, AllOf(HasSubstr("cambi: cannot write heat maps"), HasSubstr("File too large")));
    EXPECT_FALSE(std::filesystem::exists(folder.path("log")));
  }
}

TEST_F(Command, ANameCannotSteerTheTerminal) {
  EXPECT_EQ(shell("vmaf -r ref.y4m -m path=psnr.json -d '\x1b[2J\r.y4m'"), 255);
  EXPECT_THAT(err, HasSubstr(R"(cannot open "\x1b[2J\r.y4m")"));
}

TEST_F(Command, StrictMakesAWarningAnError) {
  EXPECT_EQ(score("-m path=psnr.json -o - --frame_skip_ref 1 --strict"), 234);
  EXPECT_THAT(err, AllOf(StartsWith("vmaf: error: "), HasSubstr("[ended_early]")));
  EXPECT_EQ(out, "");
  EXPECT_EQ(score("-m path=psnr.json -o - --frame_skip_ref 1 -q"), 0);
  EXPECT_EQ(err, "\n\"ref.y4m\" ended before \"dis.y4m\".\n");
}

TEST_F(Command, AMessageThatRenditionsShareIsPrintedOnce) {
  ASSERT_EQ(shell("cp dis.y4m other.y4m && vmaf -r ref.y4m -d dis.y4m other.y4m -n --chunk whole"), 0) << err;
  EXPECT_THAT(err, testing::MatchesRegex("vmaf: warning: [^\n]*nothing_computed.\n"));
  const std::string from_job = err;
  ASSERT_EQ(shell("vmaf merge whole"), 0) << err;
  EXPECT_EQ(err, from_job);
}

TEST_F(Command, ExplainsEachMetricOnce) {
  for (const char* flags : {"", "--backend cpu", "--gpumask 1", "--no_vulkan --vulkan_device 0"}) {
    ASSERT_EQ(
        score(kPsnr + "--feature motion --feature motion:mfw=2 --cpumask -1 --explain -q -o log " + flags),
        0);
    EXPECT_EQ(err, "psnr: cpu scalar\nmotion: cpu scalar\n");
  }
}

TEST_F(Command, NamingABackEndInAnyWayMovesEveryMetric) {
  if (probe_backend("vulkan").devices.empty()) GTEST_SKIP() << "no Vulkan device";
  ASSERT_EQ(score(kPsnr + "--feature motion --csv -o -"), 0);
  const std::string on_cpu = out;
  for (const char* flags : {"motion --backend vulkan", "motion --vulkan_device 0", "motion_vulkan"}) {
    ASSERT_EQ(score(kPsnr + "--explain --csv -o - --feature " + flags), 0) << err;
    EXPECT_THAT(err, AllOf(HasSubstr("psnr: vulkan "), HasSubstr("motion: vulkan ")));
    EXPECT_EQ(out, on_cpu);
  }
}

TEST_F(Command, ParityIsASubcommand) {
  EXPECT_EQ(shell("vmaf parity --backend cpu --metric psnr -r ref.y4m -d dis.y4m"), 0) << err;
  EXPECT_THAT(out, HasSubstr(" passed, 0 failed"));
}

TEST_F(Command, ParityExitsWithOneWhateverFails) {
  const Cases cases{{"--backend vulkan --device 99", "vulkan"},
                    {"--backend opencl", "must be one of cpu, cuda"},
                    {"--metric psrn", "[unknown_metric]"},
                    {"--metrik psnr", "the nearest is --metric [unknown_flag]\n\nUsage: vmaf parity"},
                    {"--threads 2", "leave it out"},
                    {"psnr", "[stray_word]"},
                    {"\xe2\x80", "[stray_word]"},  // This is a long dash that lacks its last byte.
                    {"-r ref.y4m", "both -r and -d"},
                    {"-r ref.y4m -d dis.y4m dis.y4m", "one pair"},
                    {"-r ref.y4m -d absent", "cannot open \"absent\""}};
  for (const auto& [flags, cause] : cases) {
    EXPECT_EQ(shell("vmaf parity " + flags), 1) << flags;
    EXPECT_THAT(err, AllOf(StartsWith("vmaf: error: "), HasSubstr(cause)));
  }
}

TEST_F(Command, ParityDoesNotAbortWhenNeitherStreamCanBeWritten) {
  if (!std::filesystem::exists("/dev/full")) GTEST_SKIP() << "there is no /dev/full";
  EXPECT_EQ(shell("vmaf parity --backend cpu --metric psnr >/dev/full 2>&1"), 1);
}

TEST_F(Command, DescribesItself) {
  ASSERT_EQ(shell("vmaf --version"), 0);
  EXPECT_EQ(err, version() + std::string("\n"));
  ASSERT_EQ(shell("vmaf help all"), 0);
  EXPECT_THAT(out, AllOf(HasSubstr("-h, --height N"), HasSubstr("motion_fps_weight, mfw (0 to 5; default 1)"),
                         HasSubstr("\n  vmaf_estimate\n")));
  ASSERT_EQ(shell("vmaf --list-devices"), 0);
  EXPECT_THAT(out, AllOf(StartsWith("cpu: "), HasSubstr("\nmetal: none (")));
}

}  // namespace
}  // namespace lockstep
