#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "cli/command.h"

namespace lockstep {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

const std::string kWithoutDistorted = "vmaf -r ref.y4m -m path=psnr.json ";
const std::string kVmaf = kWithoutDistorted + "-d dis.y4m ";

class Log : public CommandTest {
 protected:
  void expect_old_log_and_no_litter() {
    EXPECT_EQ(folder.read("log"), "old");
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
      EXPECT_THAT(entry.path().filename().string(), testing::Not(StartsWith(".")));
    }
  }
};

TEST_F(Log, TheFlagChoosesTheFormatOverTheName) {
  ASSERT_EQ(shell(kVmaf + "--xml -o log.json"), 0) << err;
  EXPECT_THAT(folder.read("log.json"), HasSubstr("<params qualityWidth=\"32\" qualityHeight=\"32\" />"));
  ASSERT_EQ(shell(kVmaf + "--sub -o log.json"), 0);
  EXPECT_THAT(folder.read("log.json"), StartsWith("{0}{1}frame: 0|psnr_y: 48.130804|"));
  ASSERT_EQ(shell(kVmaf + "--json --precision max -o log.json"), 0);
  const nlohmann::json log = nlohmann::json::parse(folder.read("log.json"));
  EXPECT_NEAR(log["frames"][0]["metrics"]["vmaf"].get<double>(), 96.2616072173582, 1e-12);
  EXPECT_EQ(log["frames"].size(), 4);
}

// The pause costs no processor time. It starts once the command has read more than a pipe holds.
TEST_F(Log, CountsItsFrameRateByTheClock) {
  ASSERT_EQ(
      shell(
          "(head -c 3072000 /dev/zero; sleep 1; head -c 1536 /dev/zero) | "
          "vmaf -r /dev/zero -d - -w 32 -h 32 -p 420 -b 8 -m path=psnr.json --frame_cnt 2001 --json -o log"),
      0)
      << err;
  EXPECT_LE(nlohmann::json::parse(folder.read("log"))["fps"].get<double>(), 2001);
}

TEST_F(Log, GoesToStreamsAndThroughLinks) {
  for (const char* rest :
       {"-o -", "-o /dev/stdout", "-o /dev/stdout | cat", "-o /dev/fd/3 3>three && cat three",
        "-o link && test -L link && cat target", "-o fifo & cat fifo", "-o log && cat twin"}) {
    ASSERT_EQ(
        shell("ln -sf target link; rm -f fifo twin; mkfifo fifo; echo old >log; ln log twin; echo before; " +
              kVmaf + "--csv " + rest),
        0)
        << rest << err;
    EXPECT_THAT(out, StartsWith("before\nFrame,psnr_y,")) << rest;
  }
}

TEST_F(Log, KeepsTheModeOfTheFileItReplaces) {
  ASSERT_EQ(shell("umask 027; echo old >log; chmod 604 log; " + kVmaf + "-o log && " + kVmaf + "-o new"), 0);
  EXPECT_EQ(std::filesystem::status(folder.path("log")).permissions(), std::filesystem::perms{0604});
  EXPECT_EQ(std::filesystem::status(folder.path("new")).permissions(), std::filesystem::perms{0640});
}

TEST_F(Log, NeverOverwritesAnInput) {
  const std::string video = folder.read("dis.y4m");
  ASSERT_EQ(shell("ln -s dis.y4m soft; ln dis.y4m hard"), 0);
  for (const char* rest :
       {"-d dis.y4m -o ./dis.y4m", "-d dis.y4m -o soft", "-d dis.y4m -o hard", "-d dis.y4m -o psnr.json",
        "-d - -o dis.y4m <dis.y4m", "-d dis.y4m -o - >>dis.y4m"}) {
    EXPECT_EQ(shell(kWithoutDistorted + rest), 255) << rest;
    EXPECT_THAT(err, HasSubstr("would overwrite the input"));
  }
  EXPECT_EQ(folder.read("dis.y4m"), video);
}

TEST_F(Log, IsCheckedBeforeEndlessInputIsRead) {
  for (const char* path : {"absent/log", ".", "ref.y4m/log"}) {
    EXPECT_EQ(shell(kWithoutDistorted + "-r /dev/zero -d /dev/zero -w 32 -h 32 -p 420 -b 8 -o " + path), 255);
    EXPECT_THAT(err, HasSubstr("cannot write the log"));
  }
}

TEST_F(Log, AFullDiskIsAnError) {
  EXPECT_EQ(shell(kVmaf + "-o /dev/full"), 234);
  EXPECT_THAT(err, HasSubstr("No space left"));
  folder.write("log", "old");
  EXPECT_EQ(shell("ulimit -f 1; " + kVmaf + "--json -o log"), 234);
  EXPECT_THAT(err, HasSubstr("File too large"));
  expect_old_log_and_no_litter();
}

TEST_F(Log, AFailedRunLeavesTheOldOne) {
  folder.write("log", "old");
  EXPECT_EQ(shell("head -c 4000 dis.y4m | " + kWithoutDistorted + "-d - -o log"), 234);
  EXPECT_THAT(err, HasSubstr("\"-\", frame 2: cut short"));
  expect_old_log_and_no_litter();
}

TEST_F(Log, AnInterruptedRunLeavesTheOldOne) {
  folder.write("log", "old");
  EXPECT_EQ(shell("mkfifo fifo; " + kWithoutDistorted +
                  "-d fifo -o log & exec 3>fifo; cat dis.y4m >&3; kill $!; wait $!"),
            143);
  expect_old_log_and_no_litter();
}

}  // namespace
}  // namespace lockstep
