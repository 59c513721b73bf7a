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
  // Samples have 8 to 16 bits. Above 8 bits, each lies in the low bits of a uint16_t.
  int depth = 8;
  Chroma chroma = Chroma::k420;

  int planes() const { return chroma == Chroma::k400 ? 1 : 3; }
  int sample_bytes() const { return depth > 8 ? 2 : 1; }
  int shift_x(int plane) const { return plane > 0 && chroma != Chroma::k444 ? 1 : 0; }
  int shift_y(int plane) const { return plane > 0 && chroma == Chroma::k420 ? 1 : 0; }

  // Subsampled sizes round down, as in libvmaf.
  int plane_width(int plane) const { return plane < planes() ? width >> shift_x(plane) : 0; }
  int plane_height(int plane) const { return plane < planes() ? height >> shift_y(plane) : 0; }

  // Files and decoders round subsampled sizes up, so they store one more column or row of chroma if the
  // picture's size is odd.
  int stored_width(int plane) const {
    return plane < planes() ? (width + shift_x(plane)) >> shift_x(plane) : 0;
  }
  int stored_height(int plane) const {
    return plane < planes() ? (height + shift_y(plane)) >> shift_y(plane) : 0;
  }

  // Throws an Error that names the limit if the size or the depth is not supported.
  void check() const;

  // Returns text such as "1920x1080 4:2:0 10-bit".
  std::string describe() const;

  bool operator==(const Format&) const = default;
};

}  // namespace lockstep
