#include "cli/command.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "metrics/metric.h"
#include "model/tiny_models.h"

namespace lockstep {
namespace {

std::string flat_video(int first_level, int step) {
  std::string bytes = "YUV4MPEG2 W32 H32 F25:1 Ip C420\n";
  for (int frame = 0; frame < 4; ++frame) {
    bytes += "FRAME\n" + std::string(size_t{32} * 32 * 3 / 2, static_cast<char>(first_level + step * frame));
  }
  return bytes;
}

}  // namespace

bool has_metric(std::string_view name) { return std::ranges::count(all_metrics(), name, &Metric::name) > 0; }

void CommandTest::SetUp() {
  if (!has_metric("motion") || !has_metric("psnr")) GTEST_SKIP() << "this build lacks motion or psnr";
  folder.write("ref.y4m", flat_video(100, 2));
  folder.write("dis.y4m", flat_video(101, 3));
  folder.write("psnr.json", linear_model("psnr_y", 2).dump());
}

int CommandTest::run(const std::string& line, const std::string& error_path) {
  const ScopedVariable here("TEST_FOLDER", folder.path());
  const ScopedVariable programs("TEST_PROGRAMS", LOCKSTEP_COMMAND_FOLDER);
  const std::string script =
      R"(cd "$TEST_FOLDER" && PATH="$TEST_PROGRAMS:$PATH" && ()" + line + ") </dev/null >out 2>" + error_path;
  // NOLINTNEXTLINE(bugprone-command-processor): the tests are shell lines
  const int status = std::system(script.c_str());
  out = folder.read("out");
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int CommandTest::shell(const std::string& line) {
  const int status = run(line, "err");
  err = folder.read("err");
  return status;
}

int CommandTest::score_on_terminal(const std::string& flags) {
  const int terminal = ::posix_openpt(O_RDWR | O_NOCTTY);
  if (terminal < 0 || ::grantpt(terminal) != 0 || ::unlockpt(terminal) != 0) return -1;
  const int status = run("vmaf -r ref.y4m -d dis.y4m " + flags, ::ptsname(terminal));
  err.clear();
  std::array<char, 256> chunk{};
  for (ssize_t count = 0; (count = ::read(terminal, chunk.data(), chunk.size())) > 0;)
    err.append(chunk.data(), count);
  ::close(terminal);
  return status;
}

}  // namespace lockstep
