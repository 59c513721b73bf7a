// Holds 8-bit RGB images for display, and encodes them as JPEG or PNG.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace lockstep::report {

struct Image {
  Image(int columns, int rows) : width(columns), height(rows), rgb(size_t{3} * columns * rows) {}

  int width;
  int height;
  std::vector<uint8_t> rgb;
};

// Maps the range from 0 to 1 onto a byte, and clips values outside it.
inline uint8_t to_byte(float value) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): the value is not negative, and lround is many times slower.
  return static_cast<uint8_t>(255 * std::clamp(value, 0.0F, 1.0F) + 0.5F);
}

// Above a quality of 90, chroma keeps its full size.
std::string encode_jpeg(const Image& image, int quality);
std::string encode_png(const Image& image);

}  // namespace lockstep::report
