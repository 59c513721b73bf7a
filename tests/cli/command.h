// Runs the real command, through a shell, in a folder of its own.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "model/support.h"

namespace lockstep {

bool has_metric(std::string_view name);

// The folder has ref.y4m, dis.y4m and psnr.json. The videos are 4 frames of 32x32; frame n of ref.y4m is flat
// at 100 + 2n, and that of dis.y4m n + 1 levels above it. The model scores twice psnr_y.
class CommandTest : public testing::Test {
 protected:
  void SetUp() override;

  // Both return the exit status. `score` puts "vmaf -r ref.y4m -d dis.y4m" in front.
  int shell(const std::string& line);
  int score(const std::string& flags) { return shell("vmaf -r ref.y4m -d dis.y4m " + flags); }

  // Works like `score`, with a terminal as standard error.
  int score_on_terminal(const std::string& flags);

  ScratchFolder folder;
  std::string out;
  std::string err;

 private:
  int run(const std::string& line, const std::string& error_path);
};

}  // namespace lockstep
