#include "capi/surface_import.h"

#include <algorithm>
#include <limits>

#include "gpu/transfer.h"

namespace lockstep::capi {
namespace {

struct PixelFormat {
  std::string_view name;
  int depth;
  int shift;
  bool interleaved;
};

// Each layout comes in video range and in full range.
constexpr std::array<PixelFormat, 6> kPixelFormats{{{"420v", 8, 0, true},
                                                    {"420f", 8, 0, true},
                                                    {"x420", 10, 6, true},
                                                    {"xf20", 10, 6, true},
                                                    {"y420", 8, 0, false},
                                                    {"f420", 8, 0, false}}};

const PixelFormat& find_pixel_format(uint32_t code) {
  std::string name;
  for (int shift = 24; shift >= 0; shift -= 8) {
    const uint8_t character = code >> shift;
    name += character >= ' ' && character <= '~' ? static_cast<char>(character) : '?';
  }
  const auto* found = std::ranges::find(kPixelFormats, name, &PixelFormat::name);
  if (found == kPixelFormats.end()) {
    fail(
        "the surface's pixel format is '{}' ({:#x}), which is not uncompressed NV12, P010 or 8-bit planar "
        "4:2:0",
        name, code);
  }
  return *found;
}

gpu::Component locate(const metal::Surface& surface, const PixelFormat& pixels, const Format& format,
                      int plane) {
  const bool shares_a_plane = pixels.interleaved && plane > 0;
  const size_t stored = shares_a_plane ? 1 : plane;
  if (stored >= surface.planes.size()) fail("the '{}' surface has no plane {}", pixels.name, stored);
  const metal::Surface::Plane& from = surface.planes[stored];
  const size_t width = format.plane_width(plane);
  const size_t height = format.plane_height(plane);
  if (from.columns < width || from.rows < height) {
    fail("plane {} of the surface is {}x{}, too small for {}", stored, from.columns, from.rows,
         format.describe());
  }
  if (from.pitch * height > std::numeric_limits<int>::max())
    fail("plane {} of the surface is over 2 GiB", stored);
  return {from.first + (shares_a_plane && plane == 2 ? format.sample_bytes() : 0),
          static_cast<int>(from.pitch), shares_a_plane ? 2 : 1};
}

}  // namespace

void SurfaceImport::import(const metal::Surface& surface, unsigned plane, const Format& format,
                           bool is_reference, uint32_t index) {
  if (plane > 2) fail("there is no plane {}; 0, 1 and 2 are Y, U and V", plane);
  const PixelFormat& pixels = find_pixel_format(surface.pixel_format);
  if (pixels.depth != format.depth)
    fail("bpc is {}, but the '{}' surface has {} bits", format.depth, pixels.name, pixels.depth);
  const gpu::Component from = locate(surface, pixels, format, static_cast<int>(plane));

  const std::scoped_lock lock(mutex_);
  if (!copier_) {
    copier_.emplace(Copier{gpu::picture_pool(device_, gpu::Memory::kDevice, format, /*planes=*/3),
                           {*device_, format},
                           device_->make_lane()});
  }
  if (format != copier_->pool.format()) {
    fail("frame {} is {}, but the first import was {}", index, format.describe(),
         copier_->pool.format().describe());
  }
  std::optional<Half>& half = waiting_.half(index, is_reference);
  if (!half) half = {copier_->pool.take()};
  const gpu::Dispatch copy =
      copier_->repacker.dispatch(from, {.shift = pixels.shift}, half->picture, static_cast<int>(plane));
  copier_->lane->submit({.dispatches = {copy}});
  copier_->lane->wait();
  half->imported.set(plane);
}

void SurfaceImport::read(Context& context, uint32_t index) {
  const std::scoped_lock lock(mutex_);
  const auto [reference, distorted] = waiting_.pair(index);
  if (reference.imported.all() && distorted.imported.all()) {
    context.read(reference.picture, distorted.picture, index);
  } else if (reference.imported == 1 && distorted.imported == 1) {
    context.read_luma(reference.picture, distorted.picture, index);
  } else {
    fail("frame {}: import plane 0, or all three planes, of both the reference and the distorted surface",
         index);
  }
  waiting_.erase(index);
}

}  // namespace lockstep::capi
