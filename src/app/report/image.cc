#include "app/report/image.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace lockstep::report {
namespace {

int sample(const Picture& picture, int plane, int x, int y) {
  const Plane& samples = picture.plane(plane);
  return picture.format().depth > 8 ? samples.row<uint16_t>(y)[x] : samples.row<uint8_t>(y)[x];
}

// Of the samples that lie under a square of luma. Chroma sizes round down, so the last ones may serve twice.
double mean_under(const Picture& picture, int plane, int left, int top, int side) {
  const Format& format = picture.format();
  const auto column = [&](int x) {
    return std::min(x >> format.shift_x(plane), format.plane_width(plane) - 1);
  };
  const auto row = [&](int y) {
    return std::min(y >> format.shift_y(plane), format.plane_height(plane) - 1);
  };
  int sum = 0;
  int count = 0;
  for (int y = row(top); y <= row(top + side - 1); ++y) {
    for (int x = column(left); x <= column(left + side - 1); ++x, ++count)
      sum += sample(picture, plane, x, y);
  }
  return static_cast<double>(sum) / count;
}

struct LumaWeights {
  double red;
  double blue;
};

// Untagged video is taken as players take it: by its size.
LumaWeights weights_of(const video::Colour& colour, const Format& format) {
  if (colour.matrix.starts_with("bt2020")) return {0.2627, 0.0593};
  const bool standard_definition = colour.matrix.empty()
                                       ? format.width < 1280 && format.height <= 576
                                       : colour.matrix == "bt470bg" || colour.matrix == "smpte170m";
  return standard_definition ? LumaWeights{0.299, 0.114} : LumaWeights{0.2126, 0.0722};
}

void append_bytes(void* text, void* bytes, int count) {
  static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
}

}  // namespace

Image to_rgb(const Picture& picture, const video::Colour& colour, const Window& window, int shrink) {
  const Format& format = picture.format();
  const LumaWeights weights = weights_of(colour, format);
  const bool full = colour.range == video::Range::kFull;
  const double level = 1 << (format.depth - 8);
  const double peak = (1 << format.depth) - 1;
  const bool coloured =
      picture.plane(1).data != nullptr && format.plane_width(1) > 0 && format.plane_height(1) > 0;

  Image image{(window.width + shrink - 1) / shrink, (window.height + shrink - 1) / shrink};
  for (int y = window.y; y < window.y + window.height; y += shrink) {
    for (int x = window.x; x < window.x + window.width; x += shrink) {
      const auto chroma = [&](int plane) {
        return coloured
                   ? (mean_under(picture, plane, x, y, shrink) - 128 * level) / (full ? peak : 224 * level)
                   : 0;
      };
      const double stored = mean_under(picture, 0, x, y, shrink);
      const double luma = full ? stored / peak : (stored - 16 * level) / (219 * level);
      const double red = luma + 2 * (1 - weights.red) * chroma(2);
      const double blue = luma + 2 * (1 - weights.blue) * chroma(1);
      const double green =
          (luma - weights.red * red - weights.blue * blue) / (1 - weights.red - weights.blue);
      for (const double value : {red, green, blue})
        image.rgb.push_back(static_cast<uint8_t>(std::lround(255 * std::clamp(value, 0.0, 1.0))));
    }
  }
  return image;
}

Window most_different(const Picture& one, const Picture& other, int width, int height) {
  constexpr int kCell = 24;
  const Format& format = one.format();
  Window window{0, 0, std::min(width, format.width), std::min(height, format.height)};
  const int columns = format.width / kCell;
  const int rows = format.height / kCell;
  std::vector<int64_t> squares(static_cast<size_t>(columns) * rows);
  for (int y = 0; y < rows * kCell; ++y) {
    for (int x = 0; x < columns * kCell; ++x) {
      const int64_t difference = sample(one, 0, x, y) - sample(other, 0, x, y);
      squares[y / kCell * columns + x / kCell] += difference * difference;
    }
  }

  int64_t most = 0;
  for (int top = 0; top * kCell + window.height <= format.height; ++top) {
    for (int left = 0; left * kCell + window.width <= format.width; ++left) {
      int64_t sum = 0;
      for (int y = top; y < top + window.height / kCell; ++y) {
        for (int x = left; x < left + window.width / kCell; ++x) sum += squares[y * columns + x];
      }
      if (sum <= most) continue;
      most = sum;
      window.x = left * kCell;
      window.y = top * kCell;
    }
  }
  return window;
}

std::string encode_jpeg(const Image& image) {
  constexpr int kQuality = 90;
  std::string bytes;
  if (stbi_write_jpg_to_func(append_bytes, &bytes, image.width, image.height, 3, image.rgb.data(),
                             kQuality) == 0) {
    fail("cannot encode a still of {}x{} pixels as JPEG", image.width, image.height);
  }
  return bytes;
}

std::string encode_png(const Image& image) {
  std::string bytes;
  if (stbi_write_png_to_func(append_bytes, &bytes, image.width, image.height, 3, image.rgb.data(), 0) == 0) {
    fail("cannot encode a still of {}x{} pixels as PNG", image.width, image.height);
  }
  return bytes;
}

}  // namespace lockstep::report
