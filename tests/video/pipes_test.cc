#include <sys/stat.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "video/videos.h"

namespace lockstep::video {
namespace {

using testing::HasSubstr;

class Pipes : public InputTest {
 protected:
  Pipes() {
    std::signal(SIGPIPE, SIG_IGN);
    ::mkfifo(settings.reference.c_str(), 0600);
    ::mkfifo(settings.distorted[0].c_str(), 0600);
  }

  // Acts as one program that opens the distorted video first, and writes `step` bytes to each in turn.
  std::jthread feed(const std::string& reference_bytes, const std::string& distorted_bytes,
                    size_t step) const {
    return std::jthread([=, this] {
      std::ofstream second(settings.distorted[0], std::ios::binary);
      std::ofstream first(settings.reference, std::ios::binary);
      const auto send = [&](std::ofstream& pipe, std::string_view bytes, size_t at) {
        if (at < bytes.size()) pipe << bytes.substr(at, step) << std::flush;
      };
      for (size_t at = 0; at < std::max(reference_bytes.size(), distorted_bytes.size()); at += step) {
        send(second, distorted_bytes, at);
        send(first, reference_bytes, at);
      }
    });
  }
};

TEST_F(Pipes, BytesMayArriveOneByOne) {
  const Format odd{19, 17, 10};
  settings.raw_format = odd;
  const std::jthread writer =
      feed(y4m_video("W19 H17 C420p10", odd, 3, "FRAME Xtag\n"), raw_video(odd, 3), 1);
  read();
  EXPECT_EQ(reference, expected_frames(odd, 3));
  EXPECT_EQ(distorted, reference);
}

TEST_F(Pipes, OneProgramMayRunFurtherAheadThanAPipeHolds) {
  const Format large{640, 360};
  const std::string video = y4m_video("W640 H360", large, 20);
  luma_only = true;
  threads = 2;
  const std::jthread writer = feed(video, video, size_t{3} << 20);
  read();
  EXPECT_TRUE(reference == expected_frames(large, 20, 0, 1));
  EXPECT_TRUE(distorted == reference);
}

TEST_F(Pipes, ACutInSkippedChromaIsFound) {
  const std::string video = small_y4m(2);
  luma_only = true;
  const std::jthread writer = feed(video, video.substr(0, video.size() - 1), 100);
  EXPECT_THAT(error_of([&] { read(); }), HasSubstr("dis\", frame 1: cut short after 539"));
}

TEST_F(Pipes, AWriterThatSendsNothingIsNamed) {
  const std::jthread writer = feed(small_y4m(1), "", 1000);
  EXPECT_THAT(error_of([&] { read(); }), HasSubstr("dis\" is empty"));
}

TEST_F(Pipes, OnePipeCannotBeBothInputs) {
  settings.distorted[0] = settings.reference;
  EXPECT_THAT(error_of([&] { read(); }), HasSubstr("named twice"));
}

TEST_F(Pipes, DevicesAreRawVideo) {
  settings.reference = settings.distorted[0] = "/dev/zero";
  settings.raw_format = kSmall;
  settings.limit.frames = 3;
  read();
  EXPECT_EQ(reference, std::vector(3, Samples(540, 0)));
}

}  // namespace
}  // namespace lockstep::video
