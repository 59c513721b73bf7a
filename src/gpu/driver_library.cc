#include "gpu/driver_library.h"

#include <dlfcn.h>

#include "core/fail.h"

namespace lockstep::gpu {

DriverLibrary::DriverLibrary(std::string_view backend, const char* file, std::string_view remedy)
    : backend_(backend), handle_(dlopen(file, RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr)
    fail(std::errc::no_such_device, "{}: no driver ({}); {}", backend, dlerror(), remedy);
}

void* DriverLibrary::symbol(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr)
    fail(std::errc::no_such_device, "{}: the driver is too old to have {}", backend_, name);
  return address;
}

}  // namespace lockstep::gpu
