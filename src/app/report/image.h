// Pictures for people to look at.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lockstep/picture.h"
#include "video/read/source_info.h"

namespace lockstep::report {

struct Window {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

struct Image {
  int width = 0;
  int height = 0;
  std::vector<uint8_t> rgb;
};

// A window of a host picture. Each pixel is the mean of a square of `shrink` samples a side.
Image to_rgb(const Picture& picture, const video::Colour& colour, const Window& window, int shrink);

// The window, of at most that size, in which the luma of two host pictures differs most.
Window most_different(const Picture& one, const Picture& other, int width, int height);

std::string encode_jpeg(const Image& image);
std::string encode_png(const Image& image);

}  // namespace lockstep::report
