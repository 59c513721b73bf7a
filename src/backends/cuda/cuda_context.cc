#include "backends/cuda/cuda_context.h"

#include <array>

#include "backends/cuda/cuda_requirements.h"
#include "core/fail.h"
#include "gpu/driver_library.h"

namespace lockstep::cuda {
namespace {

#ifdef _WIN32
constexpr const char* kDriverFile = "nvcuda.dll";
#else
constexpr const char* kDriverFile = "libcuda.so.1";
#endif

constexpr Message kCannotRunKernels{Severity::kError, "device_unsupported",
                                    "cuda: {reason}. Vulkan may serve instead: give --backend vulkan",
                                    std::errc::no_such_device};

const char* describe(const Driver& functions, CUresult result) {
  const char* text = nullptr;
  functions.get_error_string(result, &text);
  return text != nullptr ? text : "unknown error";
}

Driver load_driver() {
  const gpu::DriverLibrary library("cuda", kDriverFile, "install " + oldest_driver(built_code()));
  Driver functions;
#define LOCKSTEP_QUOTE(name) #name
#define LOCKSTEP_BIND(member, name) library.bind(functions.member, LOCKSTEP_QUOTE(name));
  try {
    LOCKSTEP_CUDA_FUNCTIONS(LOCKSTEP_BIND)
  } catch (const Error& error) {
    fail(error.code(), "{}; install {}", error.what(), oldest_driver(built_code()));
  }
  if (const CUresult result = functions.start(0); result != CUDA_SUCCESS) {
    fail(std::errc::no_such_device, "cuda: the driver did not start: {}", describe(functions, result));
  }
  return functions;
}

void require_usable(CUdevice device) {
  const Driver& driver = Context::driver();
  const int capability = 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                         attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  int version = 0;
  Context::check(driver.get_version(&version), "read the driver's version");
  std::array<char, 256> name{};
  Context::check(driver.get_device_name(name.data(), name.size(), device), "read a device's name");
  if (const auto unmet = unmet_requirement(built_code(), name.data(), capability, version))
    fail(kCannotRunKernels, *unmet);
}

}  // namespace

const Driver& Context::driver() {
  static const Driver functions = load_driver();
  return functions;
}

void Context::check(CUresult result, std::string_view action) {
  if (result == CUDA_SUCCESS) return;
  // The checks at opening cannot foresee all of these errors: a container may lack the driver's compiler, for
  // example.
  if (result == CUDA_ERROR_NO_BINARY_FOR_GPU || result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION ||
      result == CUDA_ERROR_JIT_COMPILER_NOT_FOUND || result == CUDA_ERROR_JIT_COMPILATION_DISABLED) {
    fail(kCannotRunKernels,
         fmt::format("could not {}: {}; {}", action, describe(driver(), result), describe(built_code())));
  }
  fail(result == CUDA_ERROR_OUT_OF_MEMORY ? std::errc::not_enough_memory : std::errc::io_error,
       "cuda: could not {}: {}", action, describe(driver(), result));
}

Context::Context(CUdevice device) : device_(device), retained_(true) {
  require_usable(device);
  check(driver().retain_context(&context_, device), "make a context");
}

Context::Context(CUcontext borrowed) : context_(borrowed) {
  check(driver().push_context(borrowed), "use the caller's context");
  const CUresult result = driver().get_current_device(&device_);
  driver().pop_context(nullptr);
  check(result, "find the device of the caller's context");
  require_usable(device_);
}

Context::~Context() {
  if (retained_) driver().release_context(device_);
}

int attribute(CUdevice device, CUdevice_attribute which) {
  int value = 0;
  Context::check(Context::driver().get_device_attribute(&value, which, device), "query a device");
  return value;
}

}  // namespace lockstep::cuda
