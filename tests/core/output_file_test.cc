#include "core/os/output_file.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iterator>

#include "lockstep/error.h"

namespace lockstep {
namespace {

class InPlace : public testing::Test {
 protected:
  void SetUp() override { std::ofstream(path_) << "the earlier log"; }
  void TearDown() override { std::filesystem::remove(path_); }

  void write(std::string_view text) const { OutputFile(path_, "log", OutputFile::Way::kInPlace).write(text); }
  std::ifstream open() const { return std::ifstream(path_); }
  static std::string text_of(std::ifstream file) { return {std::istreambuf_iterator(file), {}}; }

  void expect_a_full_disk_to_keep_the_text(const std::string& path) const {
    rlimit usual{};
    ASSERT_EQ(::getrlimit(RLIMIT_FSIZE, &usual), 0);
    const rlimit small{.rlim_cur = 1000, .rlim_max = usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    ASSERT_EQ(::setrlimit(RLIMIT_FSIZE, &small), 0);
    EXPECT_THROW(OutputFile(path, "log", OutputFile::Way::kInPlace).write(std::string(100000, 'x')), Error);
    ASSERT_EQ(::setrlimit(RLIMIT_FSIZE, &usual), 0);
    std::signal(SIGXFSZ, handler);
    EXPECT_EQ(text_of(open()), "the earlier log");
  }

  const std::string& path() const { return path_; }

 private:
  std::string path_ = testing::TempDir() + "in_place_" + std::to_string(::getpid());
};

TEST_F(InPlace, WhoeverHoldsTheFileSeesTheNewTextAlone) {
  std::string longer;
  for (int line = 0; line < 400000; ++line) longer += std::to_string(line) + '\n';
  for (const std::string& text : {std::string("short"), longer, std::string("short again"), std::string()}) {
    std::ifstream held = open();
    write(text);
    EXPECT_TRUE(text_of(std::move(held)) == text) << text.size();
  }
}

TEST_F(InPlace, AFullDiskLeavesTheEarlierText) { expect_a_full_disk_to_keep_the_text(path()); }

#ifdef __linux__
TEST_F(InPlace, AFileNamedByItsDescriptorIsKeptAndReplacedAlike) {
  const int descriptor = ::open(path().c_str(), O_RDWR);
  ASSERT_GE(descriptor, 0);
  const std::string name = "/dev/fd/" + std::to_string(descriptor);
  expect_a_full_disk_to_keep_the_text(name);
  OutputFile(name, "log", OutputFile::Way::kReplace).write("new");
  EXPECT_EQ(text_of(open()), "new");
  ::close(descriptor);
}
#endif

}  // namespace
}  // namespace lockstep
