#include "backends/sycl/va_library.h"

#include "core/fail.h"
#include "gpu/driver_library.h"

namespace lockstep::sycl {
namespace {

VaLibrary load_libva() {
  const gpu::DriverLibrary library("sycl", "libva.so.2", "install libva to import VA surfaces");
  VaLibrary functions;
#define LOCKSTEP_BIND(name) library.bind(functions.name, #name);
  LOCKSTEP_VA_FUNCTIONS(LOCKSTEP_BIND)
  return functions;
}

}  // namespace

const VaLibrary& va() {
  static const VaLibrary functions = load_libva();
  return functions;
}

void check_va(VAStatus status, std::string_view action) {
  if (status == VA_STATUS_SUCCESS) return;
  fail(std::errc::io_error, "sycl: libva could not {}: {}", action, va().vaErrorStr(status));
}

}  // namespace lockstep::sycl
