// libva's entry points. It is opened on first use, so only those who import a surface need it.
#pragma once

#include <va/va.h>

#include <string_view>

namespace lockstep::sycl {

#define LOCKSTEP_VA_FUNCTIONS(X) \
  X(vaCreateImage)               \
  X(vaDeriveImage)               \
  X(vaDestroyImage)              \
  X(vaErrorStr)                  \
  X(vaExportSurfaceHandle)       \
  X(vaGetImage)                  \
  X(vaMapBuffer)                 \
  X(vaSyncSurface)               \
  X(vaUnmapBuffer)

struct VaLibrary {
#define LOCKSTEP_DECLARE(name) decltype(&::name) name = nullptr;
  LOCKSTEP_VA_FUNCTIONS(LOCKSTEP_DECLARE)
#undef LOCKSTEP_DECLARE
};

const VaLibrary& va();

void check_va(VAStatus status, std::string_view action);

}  // namespace lockstep::sycl
