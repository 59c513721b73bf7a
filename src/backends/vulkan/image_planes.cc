#include "backends/vulkan/image_planes.h"

#include <algorithm>

#include "core/fail.h"

namespace lockstep::vulkan {
namespace {

struct ImageFormat {
  VkFormat format;
  // Components of 10 and 12 bits lie at the top of a 16-bit word.
  int bits;
  int planes;
  int components;
  // The subsampling applies only to multi-planar formats.
  Chroma chroma;
};

// The formats of one depth. Their names differ in the components and in what follows UNORM.
#define LOCKSTEP_MULTI_PLANAR(bits, G, B, R, chroma, pack3)                                            \
  ImageFormat{VK_FORMAT_##G##_##B##R##_2PLANE_##chroma##_UNORM##pack3, bits, 2, 3, Chroma::k##chroma}, \
      ImageFormat {                                                                                    \
    VK_FORMAT_##G##_##B##_##R##_3PLANE_##chroma##_UNORM##pack3, bits, 3, 3, Chroma::k##chroma          \
  }
#define LOCKSTEP_FORMATS(bits, G, B, R, pack1, pack2, pack3)                                              \
  ImageFormat{VK_FORMAT_##R##_UNORM##pack1, bits, 1, 1, Chroma::k400},                                    \
      ImageFormat{VK_FORMAT_##R##G##_UNORM##pack2, bits, 1, 2, Chroma::k400},                             \
      LOCKSTEP_MULTI_PLANAR(bits, G, B, R, 420, pack3), LOCKSTEP_MULTI_PLANAR(bits, G, B, R, 422, pack3), \
      LOCKSTEP_MULTI_PLANAR(bits, G, B, R, 444, pack3)
constexpr std::array kFormats{LOCKSTEP_FORMATS(8, G8, B8, R8, , , ),
                              LOCKSTEP_FORMATS(10, G10X6, B10X6, R10X6, _PACK16, _2PACK16, _3PACK16),
                              LOCKSTEP_FORMATS(12, G12X4, B12X4, R12X4, _PACK16, _2PACK16, _3PACK16),
                              LOCKSTEP_FORMATS(16, G16, B16, R16, , , )};
#undef LOCKSTEP_FORMATS
#undef LOCKSTEP_MULTI_PLANAR

const ImageFormat& format_of(const ForeignImage& image) {
  const auto found = std::ranges::find_if(kFormats, [&](const ImageFormat& known) {
    return static_cast<uint32_t>(known.format) == image.format;
  });
  if (found == kFormats.end()) {
    fail(
        "vulkan: VkFormat {} is not supported; use a UNORM format of 8 to 16 bits that is R, RG or "
        "multi-planar",
        image.format);
  }
  return *found;
}

bool has_padding(const ImageFormat& format) { return format.bits % 8 != 0; }

VkFormat view_format(int sample_bytes, int components) {
  if (sample_bytes == 1) return components == 1 ? VK_FORMAT_R8_UNORM : VK_FORMAT_R8G8_UNORM;
  return components == 1 ? VK_FORMAT_R16_UNORM : VK_FORMAT_R16G16_UNORM;
}

void check_image(const ForeignImage& image, const ForeignFrame& frame) {
  if (image.image == 0) fail("vulkan: the image is a null handle");
  const ImageFormat& format = format_of(image);
  const int depth = frame.format.depth;
  const unsigned spare_bits = 8 * frame.format.sample_bytes() - depth;
  if ((format.bits > 8) != (depth > 8) || frame.shift > spare_bits ||
      (has_padding(format) && (format.bits != depth || frame.shift != spare_bits))) {
    fail("vulkan: VkFormat {} has {}-bit components, which do not hold {}-bit samples shifted by {}",
         image.format, format.bits, depth, frame.shift);
  }
  if (format.planes > 1 && frame.format.chroma != Chroma::k400 && frame.format.chroma != format.chroma) {
    fail("vulkan: VkFormat {} does not have the subsampling of {}", image.format, frame.format.describe());
  }
  if (image.layout == VK_IMAGE_LAYOUT_UNDEFINED || image.layout == VK_IMAGE_LAYOUT_PREINITIALIZED) {
    fail("vulkan: the image's layout is UNDEFINED or PREINITIALIZED, which cannot be given back to it");
  }
  if (!can_sample(image) && (image.usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) == 0) {
    fail(
        "vulkan: the image needs TRANSFER_SRC usage, or SAMPLED usage and, unless its format is R8, R8G8, "
        "R16 or R16G16, the MUTABLE_FORMAT flag");
  }
  if (image.semaphore == 0 && image.signal_value != 0)
    fail("vulkan: the semaphore to signal is a null handle");
  if (image.signal_value != 0 && image.signal_value <= image.wait_value) {
    fail("vulkan: the value to signal, {}, is not above the value to wait for, {}", image.signal_value,
         image.wait_value);
  }
}

void check_extent(const ForeignFrame& frame) {
  const Format& format = frame.format;
  format.check();
  if (frame.image_count < 1 || frame.image_count > frame.images.size()) {
    fail("vulkan: a frame has 1 to 3 images, not {}", frame.image_count);
  }
  if (std::max(frame.x, frame.y) > Format::kMaxSide) {
    fail("vulkan: the corner {},{} is beyond the limit of {}", frame.x, frame.y, Format::kMaxSide);
  }
  if (format.planes() > 1 &&
      (frame.x % (1U << format.shift_x(1)) != 0 || frame.y % (1U << format.shift_y(1)) != 0)) {
    fail("vulkan: the corner {},{} splits the chroma samples of {}", frame.x, frame.y, format.describe());
  }
}

}  // namespace

bool can_sample(const ForeignImage& image) {
  const ImageFormat& format = format_of(image);
  const bool needs_another_format = format.planes > 1 || has_padding(format);
  return (image.usage & VK_IMAGE_USAGE_SAMPLED_BIT) != 0 &&
         (!needs_another_format || (image.create_flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT) != 0);
}

std::vector<ImagePlane> planes_of(const ForeignFrame& frame, int components) {
  check_extent(frame);
  const Format& wanted = frame.format;
  std::vector<ImagePlane> planes;
  int found = 0;
  for (const ForeignImage& image : std::span(frame.images).first(frame.image_count)) {
    check_image(image, frame);
    const ImageFormat& format = format_of(image);
    for (int plane = 0; plane < format.planes; ++plane) {
      const int held = plane + 1 < format.planes ? 1 : format.components - plane;
      const VkImageAspectFlags aspect =
          format.planes == 1 ? VK_IMAGE_ASPECT_COLOR_BIT : VK_IMAGE_ASPECT_PLANE_0_BIT << plane;
      planes.push_back({&image, aspect, found, held, view_format(wanted.sample_bytes(), held),
                        static_cast<int>(frame.x >> wanted.shift_x(found)),
                        static_cast<int>(frame.y >> wanted.shift_y(found))});
      found += held;
    }
  }
  if (planes.front().components != 1)
    fail("vulkan: VkFormat {} has two components, so it cannot be luma", frame.images[0].format);
  if (found != 1 && found != 3) fail("vulkan: the images have {} components, not 1 or 3", found);
  if (found < components) fail("a metric reads chroma, but only luma was imported");
  std::erase_if(planes, [&](const ImagePlane& plane) {
    return plane.first_component >= components || wanted.plane_width(plane.first_component) == 0 ||
           wanted.plane_height(plane.first_component) == 0;
  });
  return planes;
}

void check_frame(const ForeignFrame& frame) { planes_of(frame, /*components=*/1); }

ForeignFrame lone_image_frame(ForeignImage image, const Format& luma) {
  Format format = luma;
  const bool guessed = image.format == VK_FORMAT_UNDEFINED;
  if (guessed) {
    image.format =
        format.depth > 8 ? VK_FORMAT_G16_B16R16_2PLANE_420_UNORM : VK_FORMAT_G8_B8R8_2PLANE_420_UNORM;
  } else {
    format.chroma = format_of(image).chroma;
  }
  image.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  image.queue_family = VK_QUEUE_FAMILY_IGNORED;
  const bool in_high_bits = guessed || has_padding(format_of(image));
  return {.images = {image},
          .image_count = 1,
          .format = format,
          .shift = in_high_bits ? static_cast<unsigned>(8 * format.sample_bytes() - format.depth) : 0,
          .shift_is_guessed = guessed};
}

}  // namespace lockstep::vulkan
