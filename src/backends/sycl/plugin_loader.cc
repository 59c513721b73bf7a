#include "backends/sycl/plugin_loader.h"

#include "core/fail.h"
#include "gpu/driver_library.h"

namespace lockstep::sycl {
namespace {

// The run path of the command and of libvmaf.so leads to the plug-in.
const sycl_plugin::Interface& load() {
  const gpu::DriverLibrary library("sycl", "liblockstep_sycl.so",
                                   "keep that plug-in beside libvmaf.so or on the library path, and install "
                                   "DPC++'s runtime with scripts/setup --all");
  decltype(lockstep_sycl_plugin)* entry = nullptr;
  library.bind(entry, "lockstep_sycl_plugin");
  const sycl_plugin::Interface* functions = entry(sycl_plugin::kInterfaceVersion);
  if (functions == nullptr) {
    fail(std::errc::no_such_device,
         "sycl: liblockstep_sycl.so belongs to another version of Lockstep; install the one of this build");
  }
  return *functions;
}

}  // namespace

const sycl_plugin::Interface& plugin() {
  static const sycl_plugin::Interface& functions = load();
  return functions;
}

void check(sycl_plugin::Failure failure, std::string_view action) {
  if (failure != nullptr) fail(std::errc::io_error, "sycl: could not {}: {}", action, failure);
}

int count_devices() {
  int32_t count = 0;
  check(plugin().count_devices(&count), "count the devices");
  if (count > 0) return count;
  fail(std::errc::no_such_device,
       "sycl: the runtime found no device; install Intel's Level Zero driver for a GPU, or the CPU device "
       "with scripts/setup --all");
}

}  // namespace lockstep::sycl
