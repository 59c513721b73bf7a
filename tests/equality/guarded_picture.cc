#include "equality/guarded_picture.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/arithmetic.h"

namespace lockstep::test {

Picture guarded_copy(const Picture& picture, Guard guard) {
  const Format& format = picture.format();
  const ptrdiff_t page = sysconf(_SC_PAGESIZE);
  const ptrdiff_t readable = round_up(ptrdiff_t{format.width} * format.sample_bytes(), page);
  const ptrdiff_t pitch = readable + page;
  const size_t bytes = page + pitch * format.height * format.planes();
  void* mapped = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::system_error(errno, std::generic_category());
  const std::shared_ptr<void> owner(mapped, [bytes](void* start) { munmap(start, bytes); });

  std::array<Plane, 3> planes{};
  for (int p = 0; p < format.planes(); ++p) {
    std::byte* first = static_cast<std::byte*>(mapped) + page + pitch * format.height * p;
    const int rows = format.plane_height(p);
    const ptrdiff_t row_bytes = ptrdiff_t{format.plane_width(p)} * format.sample_bytes();
    for (int y = 0; y < rows; ++y) {
      if (mprotect(first + y * pitch, readable, PROT_READ | PROT_WRITE) != 0) {
        throw std::system_error(errno, std::generic_category());
      }
    }
    planes.at(p) = guard == Guard::kAfterRows ? Plane{first + readable - row_bytes, pitch}
                                              : Plane{first + (rows - 1) * pitch, -pitch};
  }
  Picture copy(format, planes, owner);
  copy_planes(picture, copy, format.planes());
  return copy;
}

}  // namespace lockstep::test
