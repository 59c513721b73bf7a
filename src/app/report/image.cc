#include "app/report/image.h"

#include "core/fail.h"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace lockstep::report {
namespace {

void append_bytes(void* text, void* bytes, int count) {
  static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
}

}  // namespace

std::string encode_jpeg(const Image& image, int quality) {
  std::string bytes;
  if (stbi_write_jpg_to_func(append_bytes, &bytes, image.width, image.height, /*comp=*/3, image.rgb.data(),
                             quality) == 0) {
    fail("cannot encode a still of {}x{} pixels as JPEG", image.width, image.height);
  }
  return bytes;
}

std::string encode_png(const Image& image) {
  std::string bytes;
  if (stbi_write_png_to_func(append_bytes, &bytes, image.width, image.height, /*comp=*/3, image.rgb.data(),
                             /*stride_bytes=*/0) == 0) {
    fail("cannot encode a still of {}x{} pixels as PNG", image.width, image.height);
  }
  return bytes;
}

}  // namespace lockstep::report
