// Writes small videos whose every sample is known, and reads them back.
#pragma once

#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <vector>

#include "model/support.h"
#include "video/pair/pair_reader.h"

namespace lockstep::video {

// Holds the planes of one picture, row after row.
using Samples = std::vector<int>;

// Returns the frame as a file holds it, with chroma rounded up.
std::string stored_frame(const Format& format, int frame);

// Returns the frames as pictures hold them, with chroma rounded down.
std::vector<Samples> expected_frames(const Format& format, int count, int first = 0, int planes = 3);

std::string raw_video(const Format& format, int frames);
std::string y4m_video(const std::string& tags, const Format& format, int frames,
                      const std::string& marker = "FRAME\n");

constexpr Format kSmall{18, 20};
inline std::string small_y4m(int frames, const std::string& more_tags = "") {
  return y4m_video("W18 H20" + more_tags, kSmall, frames);
}

class InputTest : public testing::Test {
 protected:
  // Reads the videos that `settings` names into the members below.
  void read();
  void read(const std::string& reference_bytes, const std::string& distorted_bytes);
  std::string code_reading(const std::string& reference_bytes, const std::string& distorted_bytes);
  std::string error_reading(const std::string& reference_bytes, const std::string& distorted_bytes);

  ScratchFolder folder;
  InputSettings settings{.reference = folder.path("ref"),
                         .distorted = {folder.path("dis")},
                         .decoder_module = folder.path("absent.so")};
  bool luma_only = false;
  unsigned threads = 0;
  uint32_t first_pair = 0;

  Format format;
  std::vector<Samples> reference;
  std::vector<Samples> distorted;
  std::vector<std::string> warnings;  // Only the codes are kept.
  std::vector<Diagnostic> diagnostics;
};

}  // namespace lockstep::video
