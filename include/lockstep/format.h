// The size and sample layout of a video.
#pragma once

#include <cstdint>
#include <string>

namespace lockstep {

enum class Chroma { k400, k420, k422, k444 };

struct Format {
  static constexpr int kMaxSide = 32768;
  static constexpr int64_t kMaxSamples = int64_t{1} << 28;

  int width = 0;
  int height = 0;
  int depth = 8;  // 8 to 16; above 8 a sample is a low-aligned uint16_t
  Chroma chroma = Chroma::k420;

  int planes() const { return chroma == Chroma::k400 ? 1 : 3; }
  int sample_bytes() const { return depth > 8 ? 2 : 1; }
  int shift_x(int plane) const { return plane > 0 && chroma != Chroma::k444 ? 1 : 0; }
  int shift_y(int plane) const { return plane > 0 && chroma == Chroma::k420 ? 1 : 0; }

  // Subsampled sizes round down, as in libvmaf.
  int plane_width(int plane) const { return plane < planes() ? width >> shift_x(plane) : 0; }
  int plane_height(int plane) const { return plane < planes() ? height >> shift_y(plane) : 0; }

  // Files and decoders round them up, so an odd size has one more column or row of chroma there.
  int stored_width(int plane) const {
    return plane < planes() ? (width + shift_x(plane)) >> shift_x(plane) : 0;
  }
  int stored_height(int plane) const {
    return plane < planes() ? (height + shift_y(plane)) >> shift_y(plane) : 0;
  }

  // Throws an Error that names the limit.
  void check() const;

  // Such as "1920x1080 4:2:0 10-bit".
  std::string describe() const;

  bool operator==(const Format&) const = default;
};

}  // namespace lockstep
