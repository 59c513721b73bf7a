#include "backends/sycl/va_importer.h"

#include <va/va_drmcommon.h>

#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <span>
#include <utility>

#include "backends/sycl/va_library.h"
#include "core/arithmetic.h"
#include "core/fail.h"
#include "core/os/file.h"
#include "gpu/program.h"
#include "gpu/repack.h"
#include "gpu/transfer.h"
#include "kernels/untile.h"

namespace lockstep::sycl {
namespace {

namespace untile = kernels::untile;

// These are the DRM format modifiers that the kernels can read. Any other is compressed, or another vendor's.
constexpr uint64_t kLinear = 0;
constexpr uint64_t kIntelYTiled = uint64_t{1} << 56 | 2;
constexpr uint64_t kIntelTile4 = uint64_t{1} << 56 | 9;

// A surface has luma, and one plane of U and V in pairs.
constexpr int kStoredPlanes = 2;

uint32_t fourcc_of(const Format& format) { return format.depth > 8 ? VA_FOURCC_P010 : VA_FOURCC_NV12; }

size_t row_bytes(const Format& format, int plane) {
  return static_cast<size_t>(format.plane_width(plane)) * (plane + 1) * format.sample_bytes();
}

// Returns where an uploaded plane starts. Its rows have no padding.
size_t packed_offset(const Format& format, int plane) {
  return plane == 0 ? 0
                    : packed_offset(format, plane - 1) +
                          row_bytes(format, plane - 1) * format.plane_height(plane - 1);
}

void check_surface(const Format& format, uint32_t fourcc, unsigned width, unsigned height) {
  const auto name = [](const uint32_t& code) {
    return std::string_view(reinterpret_cast<const char*>(&code), 4);
  };
  if (const uint32_t wanted = fourcc_of(format); fourcc != wanted) {
    fail("the VA surface is {}, but {}-bit frames must be {}", name(fourcc), format.depth, name(wanted));
  }
  if (std::cmp_less(width, format.width) || std::cmp_less(height, format.height)) {
    fail("the VA surface is {}x{}, smaller than the frame of {}x{}", width, height, format.width,
         format.height);
  }
}

class ExportedSurface {
 public:
  ExportedSurface(VADisplay display, VASurfaceID surface) {
    const VAStatus status = va().vaExportSurfaceHandle(
        display, surface, VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2,
        VA_EXPORT_SURFACE_READ_ONLY | VA_EXPORT_SURFACE_SEPARATE_LAYERS, &descriptor_);
    if (status != VA_STATUS_SUCCESS) descriptor_ = {};
  }
  ~ExportedSurface() {
    for (const auto& object : std::span(descriptor_.objects, descriptor_.num_objects))
      os::close_descriptor(object.fd);
  }
  ExportedSurface(const ExportedSurface&) = delete;
  ExportedSurface& operator=(const ExportedSurface&) = delete;

  explicit operator bool() const { return descriptor_.num_objects > 0; }
  const VADRMPRIMESurfaceDescriptor& descriptor() const { return descriptor_; }

 private:
  VADRMPRIMESurfaceDescriptor descriptor_{};
};

// Returns whether the kernels know the plane's layout, and the plane lies within its object.
bool is_readable(const VADRMPRIMESurfaceDescriptor& surface, const Format& format, int plane) {
  const auto& layer = surface.layers[plane];
  if (layer.num_planes != 1 || layer.object_index[0] >= surface.num_objects) return false;
  const auto& object = surface.objects[layer.object_index[0]];
  const uint64_t modifier = object.drm_format_modifier;
  const bool tiled = modifier == kIntelYTiled || modifier == kIntelTile4;
  if (!tiled && modifier != kLinear) return false;

  const uint64_t pitch = layer.pitch[0];
  const uint64_t unit = tiled ? untile::kTileRowBytes : format.sample_bytes();
  const uint64_t rows_in_unit = tiled ? untile::kTileRows : 1;
  const uint64_t bytes = pitch * round_up(static_cast<uint64_t>(format.plane_height(plane)), rows_in_unit);
  return pitch >= row_bytes(format, plane) && pitch % unit == 0 &&
         layer.offset[0] % (unit * rows_in_unit) == 0 && layer.offset[0] + bytes <= object.size &&
         bytes <= std::numeric_limits<int>::max();
}

// Maps the surface's own memory if the driver allows that, and otherwise a copy.
class MappedSurface {
 public:
  MappedSurface(VADisplay display, VASurfaceID surface, const Format& format) : display_(display) {
    const bool derived = va().vaDeriveImage(display, surface, &image_) == VA_STATUS_SUCCESS;
    if (!derived) {
      VAImageFormat wanted{.fourcc = fourcc_of(format),
                           .byte_order = VA_LSB_FIRST,
                           .bits_per_pixel = 12U * format.sample_bytes()};
      check_va(va().vaCreateImage(display, &wanted, format.width, format.height, &image_), "make an image");
    }
    try {
      if (!derived) {
        check_va(va().vaGetImage(display, surface, 0, 0, format.width, format.height, image_.image_id),
                 "read the surface");
      }
      check_surface(format, image_.format.fourcc, image_.width, image_.height);
      check_va(va().vaMapBuffer(display, image_.buf, &data_), "map the surface");
    } catch (...) {
      va().vaDestroyImage(display, image_.image_id);
      throw;
    }
  }
  ~MappedSurface() {
    va().vaUnmapBuffer(display_, image_.buf);
    va().vaDestroyImage(display_, image_.image_id);
  }
  MappedSurface(const MappedSurface&) = delete;
  MappedSurface& operator=(const MappedSurface&) = delete;

  Plane plane(int index) const {
    return {static_cast<std::byte*>(data_) + image_.offsets[index], image_.pitches[index]};
  }

 private:
  VADisplay display_;
  VAImage image_{};
  void* data_ = nullptr;
};

}  // namespace

struct VaImporter::Source {
  struct StoredPlane {
    Address data;
    int pitch;
    uint64_t modifier;
  };

  std::array<StoredPlane, kStoredPlanes> planes{};
  std::vector<gpu::Copy> uploads;
  std::array<std::unique_ptr<gpu::Buffer>, std::extent_v<decltype(VADRMPRIMESurfaceDescriptor::objects)>>
      objects;
};

VaImporter::VaImporter(const DeviceHandle& device, const Format& format, DmaBufImport import_dma_buf)
    : device_(device),
      pictures_(gpu::picture_pool(device, gpu::Memory::kDevice, format, format.planes())),
      import_dma_buf_(std::move(import_dma_buf)),
      lane_(device->make_lane()) {
  if (format.depth != 8 && format.depth != 10) {
    fail("a VA surface must be NV12 or P010, so it cannot have {} bits", format.depth);
  }
}

Picture VaImporter::import(void* display, unsigned surface) {
  check_va(va().vaSyncSurface(display, surface), "wait for the surface");
  const ExportedSurface exported(display, surface);
  if (exported) {
    const VADRMPRIMESurfaceDescriptor& descriptor = exported.descriptor();
    check_surface(pictures_.format(), descriptor.fourcc, descriptor.width, descriptor.height);
    if (const std::optional<Source> source = try_dma_buf(descriptor)) return convert(*source);
  }
  return convert(upload_mapped(display, surface));
}

std::optional<VaImporter::Source> VaImporter::try_dma_buf(const VADRMPRIMESurfaceDescriptor& surface) {
  const Format& format = pictures_.format();
  if (surface.num_layers != kStoredPlanes || !is_readable(surface, format, 0) ||
      !is_readable(surface, format, 1)) {
    return std::nullopt;
  }
  Source source;
  for (int plane = 0; plane < kStoredPlanes; ++plane) {
    const auto& layer = surface.layers[plane];
    const auto& object = surface.objects[layer.object_index[0]];
    std::unique_ptr<gpu::Buffer>& buffer = source.objects.at(layer.object_index[0]);
    try {
      if (!buffer) buffer = import_dma_buf_(object.fd, object.size);
    } catch (const Error&) {
      // The import fails if another GPU has decoded the surface, for example. Mapping it still works.
      return std::nullopt;
    }
    if (!buffer) return std::nullopt;
    source.planes.at(plane) = {buffer->address() + layer.offset[0], static_cast<int>(layer.pitch[0]),
                               object.drm_format_modifier};
  }
  return source;
}

VaImporter::Source VaImporter::upload_mapped(void* display, unsigned surface) {
  const Format& format = pictures_.format();
  const size_t bytes = packed_offset(format, kStoredPlanes);
  if (!pinned_) pinned_ = device_->allocate(bytes, gpu::Memory::kPinned);
  if (!uploaded_) uploaded_ = device_->allocate(bytes, gpu::Memory::kDevice);

  const MappedSurface mapped(display, surface, format);
  Source source{.uploads = {{{pinned_.get(), 0, bytes}, uploaded_.get()}}};
  for (int plane = 0; plane < kStoredPlanes; ++plane) {
    const size_t offset = packed_offset(format, plane);
    const size_t pitch = row_bytes(format, plane);
    for (int y = 0; y < format.plane_height(plane); ++y) {
      std::memcpy(pinned_->data() + offset + y * pitch, mapped.plane(plane).row<std::byte>(y), pitch);
    }
    source.planes.at(plane) = {uploaded_->address() + offset, static_cast<int>(pitch), kLinear};
  }
  return source;
}

Picture VaImporter::convert(const Source& source) {
  const Format& format = pictures_.format();
  const gpu::SampleBits bits{.shift = 8 * format.sample_bytes() - format.depth};
  Picture picture = pictures_.take();
  gpu::Submission submission{.uploads = source.uploads};
  gpu::Encoder encoder(submission.dispatches, {});
  for (int plane = 0; plane < format.planes(); ++plane) {
    if (format.plane_width(plane) == 0 || format.plane_height(plane) == 0) continue;
    const Source::StoredPlane& from = source.planes.at(plane > 0 ? 1 : 0);
    const int first = plane == 2 ? 1 : 0;
    const int step = plane > 0 ? 2 : 1;
    if (from.modifier == kLinear) {
      const gpu::Component component{from.data + first * format.sample_bytes(), from.pitch, step};
      submission.dispatches.push_back(
          gpu::Repacker(*device_, format).dispatch(component, bits, picture, plane));
    } else {
      encoder.dispatch(
          0, device_->load(untile::kSet, gpu::repack_variant(format)), gpu::repack_groups(format, plane),
          untile::Params{from.data, std::bit_cast<untile::Words>(gpu::repack_words(bits, picture, plane)),
                         from.pitch, first, step, from.modifier == kIntelTile4});
    }
  }
  lane_->submit(submission);
  lane_->wait();
  return picture;
}

}  // namespace lockstep::sycl
