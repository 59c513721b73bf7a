#include "gpu/driver_library.h"

#include <dlfcn.h>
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
    handle_ = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (handle_ != nullptr) return;
    reasons.emplace_back(dlerror());
  }
  fail(std::errc::no_such_device, "{}: no driver ({}); {}", backend, fmt::join(reasons, "; "), remedy);
}

void* DriverLibrary::symbol(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr)
    fail(std::errc::no_such_device, "{}: the driver is too old to have {}", backend_, name);
  return address;
}

}  // namespace lockstep::gpu
