#include "libvmaf/version.h"

#include <fmt/format.h>

#include "lockstep/report.h"

namespace lockstep {

// The version starts with libvmaf's, because clients compare that part with libvmaf's releases.
const char* version() {
  static const std::string text =
      fmt::format("{}.{}.{}+lockstep.{}", VMAF_API_VERSION_MAJOR, VMAF_API_VERSION_MINOR,
                  VMAF_API_VERSION_PATCH, LOCKSTEP_VERSION);
  return text.c_str();
}

}  // namespace lockstep
