// What the library calls to import a surface, and what FFmpeg calls to upload one.
#include "va_standin.h"

#include <sys/mman.h>
#include <unistd.h>
#include <va/va_drm.h>
#include <va/va_drmcommon.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include "core/arithmetic.h"

using namespace lockstep::test::va;
using lockstep::round_up;

namespace {

constexpr unsigned kTileWidth = 128;
constexpr unsigned kTileHeight = 32;

// An unknown surface or image is an error, as it is for a driver.
template <class Work>
VAStatus with_display(VADisplay handle, const Work& work) try {
  Display& display = *static_cast<Display*>(handle);
  const std::scoped_lock lock(display.mutex);
  return work(display) ? VA_STATUS_SUCCESS : VA_STATUS_ERROR_OPERATION_FAILED;
} catch (const std::out_of_range&) {
  return VA_STATUS_ERROR_INVALID_SURFACE;
}

// `layout` names the coordinate that gives each bit of an address within a tile, from the lowest up.
std::vector<uint8_t> tiled(const Pixels& pixels, std::string_view layout) {
  std::vector<uint8_t> bytes(pixels.bytes.size());
  const size_t tiles_across = pixels.pitch / kTileWidth;
  for (size_t address = 0; address < bytes.size(); ++address) {
    const size_t tile = address >> layout.size();
    size_t x = tile % tiles_across;
    size_t y = tile / tiles_across;
    for (size_t bit = layout.size(); bit-- > 0;) {
      size_t& coordinate = layout[bit] == 'x' ? x : y;
      coordinate = coordinate << 1 | (address >> bit & 1);
    }
    bytes[address] = pixels.bytes[y * pixels.pitch + x];
  }
  return bytes;
}

std::vector<uint8_t> stored(const Pixels& pixels, uint64_t modifier) {
  switch (modifier) {
    case kLinear: return pixels.bytes;
    case kYTiled: return tiled(pixels, "xxxxyyyyyxxx");
    case kTile4: return tiled(pixels, "xxxxyyxxyxyy");
    default: return std::vector<uint8_t>(pixels.bytes.size());
  }
}

VAImage add_image(Display& display, const std::shared_ptr<Pixels>& pixels) {
  const VAImageID id = display.next_id++;
  display.images[id] = pixels;
  return {.image_id = id,
          .format = {.fourcc = pixels->fourcc},
          .buf = id,
          .width = static_cast<uint16_t>(pixels->width),
          .height = static_cast<uint16_t>(pixels->height),
          .data_size = static_cast<uint32_t>(pixels->bytes.size()),
          .num_planes = 2,
          .pitches = {pixels->pitch, pixels->pitch},
          .offsets = {0, pixels->chroma_offset}};
}

}  // namespace

Pixels::Pixels(uint32_t code, unsigned columns, unsigned rows)
    : fourcc(code),
      width(columns),
      height(rows),
      pitch(round_up(columns * (code == VA_FOURCC_P010 ? 2 : 1), kTileWidth)),
      chroma_offset(pitch * round_up(rows, kTileHeight)),
      bytes(chroma_offset + pitch * round_up((rows + 1) / 2, kTileHeight), 0xA5) {}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-named-parameter)
VADisplay vaGetDisplayDRM(int) { return new Display; }
VAStatus vaTerminate(VADisplay handle) {
  delete static_cast<Display*>(handle);
  return VA_STATUS_SUCCESS;
}

VAStatus vaInitialize(VADisplay, int* major, int* minor) {
  *major = VA_MAJOR_VERSION;
  *minor = VA_MINOR_VERSION;
  return VA_STATUS_SUCCESS;
}

VAMessageCallback vaSetErrorCallback(VADisplay, VAMessageCallback, void*) { return nullptr; }
VAMessageCallback vaSetInfoCallback(VADisplay, VAMessageCallback, void*) { return nullptr; }
const char* vaQueryVendorString(VADisplay) { return "stand-in"; }
const char* vaErrorStr(VAStatus status) {
  return status == VA_STATUS_ERROR_INVALID_SURFACE ? "invalid VASurfaceID" : "operation failed";
}

int vaMaxNumImageFormats(VADisplay) { return 2; }
VAStatus vaQueryImageFormats(VADisplay, VAImageFormat* formats, int* count) {
  formats[0] = {.fourcc = VA_FOURCC_NV12};
  formats[1] = {.fourcc = VA_FOURCC_P010};
  *count = 2;
  return VA_STATUS_SUCCESS;
}

VAStatus vaCreateSurfaces(VADisplay handle, unsigned format, unsigned width, unsigned height,
                          VASurfaceID* ids, unsigned count, VASurfaceAttrib*, unsigned) {
  return with_display(handle, [&](Display& display) {
    const uint32_t fourcc = format == VA_RT_FORMAT_YUV420_10 ? VA_FOURCC_P010 : VA_FOURCC_NV12;
    for (unsigned i = 0; i < count; ++i) {
      ids[i] = display.next_id++;
      display.surfaces[ids[i]].pixels = std::make_shared<Pixels>(fourcc, width, height);
    }
    return true;
  });
}

VAStatus vaDestroySurfaces(VADisplay handle, VASurfaceID* ids, int count) {
  return with_display(handle, [&](Display& display) {
    return std::all_of(ids, ids + count, [&](VASurfaceID id) { return display.surfaces.erase(id) > 0; });
  });
}

VAStatus vaSyncSurface(VADisplay handle, VASurfaceID id) {
  return with_display(handle, [&](Display& display) {
    if (Surface& surface = display.surfaces.at(id); surface.decoding)
      surface.pixels = std::move(surface.decoding);
    return true;
  });
}

VAStatus vaExportSurfaceHandle(VADisplay handle, VASurfaceID id, uint32_t type, uint32_t flags,
                               void* result) {
  return with_display(handle, [&](Display& display) {
    if (!display.export_modifier || type != VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2 ||
        (flags & VA_EXPORT_SURFACE_SEPARATE_LAYERS) == 0) {
      return false;
    }
    const Pixels& pixels = *display.surfaces.at(id).pixels;
    const std::vector<uint8_t> bytes = stored(pixels, *display.export_modifier);
    const int descriptor = memfd_create("surface", MFD_CLOEXEC);
    *static_cast<VADRMPRIMESurfaceDescriptor*>(result) = {
        .fourcc = pixels.fourcc,
        .width = pixels.width,
        .height = pixels.height,
        .num_objects = 1,
        .objects = {{descriptor, static_cast<uint32_t>(bytes.size()), *display.export_modifier}},
        .num_layers = 2,
        .layers = {{.num_planes = 1, .pitch = {pixels.pitch}},
                   {.num_planes = 1, .offset = {pixels.chroma_offset}, .pitch = {pixels.pitch}}}};
    return write(descriptor, bytes.data(), bytes.size()) == std::ssize(bytes);
  });
}

VAStatus vaDeriveImage(VADisplay handle, VASurfaceID id, VAImage* image) {
  return with_display(handle, [&](Display& display) {
    if (display.derives_images) *image = add_image(display, display.surfaces.at(id).pixels);
    return display.derives_images;
  });
}

VAStatus vaCreateImage(VADisplay handle, VAImageFormat* format, int width, int height, VAImage* image) {
  return with_display(handle, [&](Display& display) {
    *image = add_image(display, std::make_shared<Pixels>(format->fourcc, width, height));
    return true;
  });
}

VAStatus vaGetImage(VADisplay handle, VASurfaceID id, int x, int y, unsigned width, unsigned height,
                    VAImageID image) {
  return with_display(handle, [&](Display& display) {
    const Pixels& from = *display.surfaces.at(id).pixels;
    Pixels& to = *display.images.at(image);
    if (x != 0 || y != 0 || width > from.width || height > from.height || from.fourcc != to.fourcc)
      return false;
    const auto copy_rows = [&](size_t source, size_t target, size_t rows) {
      for (size_t row = 0; row < rows; ++row) {
        std::copy_n(&from.bytes[source + row * from.pitch], to.pitch, &to.bytes[target + row * to.pitch]);
      }
    };
    copy_rows(0, 0, height);
    copy_rows(from.chroma_offset, to.chroma_offset, (height + 1) / 2);
    return true;
  });
}

VAStatus vaDestroyImage(VADisplay handle, VAImageID id) {
  return with_display(handle, [&](Display& display) { return display.images.erase(id) > 0; });
}

VAStatus vaMapBuffer(VADisplay handle, VABufferID id, void** data) {
  return with_display(handle, [&](Display& display) {
    *data = display.images.at(id)->bytes.data();
    ++display.maps;
    return true;
  });
}

VAStatus vaUnmapBuffer(VADisplay handle, VABufferID id) {
  return with_display(handle, [&](Display& display) {
    ++display.unmaps;
    return display.images.contains(id);
  });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-named-parameter)
