// The CPU and an Apple GPU share their memory, so the pages of a locked IOSurface can serve as a buffer.
#include <IOSurface/IOSurfaceRef.h>

#include "backends/metal/metal_backend.h"
#include "backends/metal/metal_device.h"
#include "core/arithmetic.h"
#include "core/os/process.h"

namespace lockstep::metal {
namespace {

class SurfaceLock {
 public:
  explicit SurfaceLock(IOSurfaceRef surface) : surface_(surface) {
    if (const auto result = IOSurfaceLock(surface, kIOSurfaceLockReadOnly, nullptr); result != 0) {
      fail(std::errc::io_error, "metal: could not lock the surface: error {:#x}",
           static_cast<unsigned>(result));
    }
  }
  ~SurfaceLock() { IOSurfaceUnlock(surface_, kIOSurfaceLockReadOnly, nullptr); }
  SurfaceLock(const SurfaceLock&) = delete;
  SurfaceLock& operator=(const SurfaceLock&) = delete;

 private:
  IOSurfaceRef surface_;
};

}  // namespace

void with_surface(gpu::Device& device, void* iosurface, const std::function<void(const Surface&)>& use) {
  auto* const source = static_cast<IOSurfaceRef>(iosurface);
  const SurfaceLock lock(source);
  const size_t page = os::page_bytes();
  const auto* base = static_cast<const std::byte*>(IOSurfaceGetBaseAddress(source));
  const std::byte* first_page = base - reinterpret_cast<uintptr_t>(base) % page;
  const auto pages = static_cast<MetalDevice&>(device).borrow(
      first_page, round_up(base - first_page + IOSurfaceGetAllocSize(source), page));

  Surface surface{IOSurfaceGetPixelFormat(source), {}};
  for (size_t plane = 0; plane < IOSurfaceGetPlaneCount(source); ++plane) {
    const auto* first = static_cast<const std::byte*>(IOSurfaceGetBaseAddressOfPlane(source, plane));
    surface.planes.push_back({.first = pages->address() + (first - first_page),
                              .pitch = IOSurfaceGetBytesPerRowOfPlane(source, plane),
                              .rows = IOSurfaceGetHeightOfPlane(source, plane),
                              .columns = IOSurfaceGetWidthOfPlane(source, plane)});
  }
  use(surface);
}

}  // namespace lockstep::metal
