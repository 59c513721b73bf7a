#include "gpu/driver_library.h"

#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "core/fail.h"

namespace lockstep::gpu {

DriverLibrary::DriverLibrary(std::string_view backend, std::initializer_list<const char*> files,
                             std::string_view remedy)
    : backend_(backend) {
  std::vector<std::string> reasons;
  for (const char* file : files) {
    if (library_.emplace(file)) return;
    reasons.push_back(library_->problem());
  }
  fail(std::errc::no_such_device, "{}: no driver ({}); {}", backend, fmt::join(reasons, "; "), remedy);
}

void* DriverLibrary::symbol(const char* name) const {
  void* address = library_->symbol(name);
  if (address == nullptr)
    fail(std::errc::no_such_device, "{}: the driver is too old to have {}; install a newer driver", backend_,
         name);
  return address;
}

}  // namespace lockstep::gpu
