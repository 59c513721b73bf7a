// A GPU driver, opened at run time so that one binary works with or without it.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include "core/os/shared_library.h"

namespace lockstep::gpu {

class DriverLibrary {
 public:
  // Throws an Error that names the back end and says what to install.
  DriverLibrary(std::string_view backend, const char* file, std::string_view remedy)
      : DriverLibrary(backend, {file}, remedy) {}

  // Opens the first of several versions that is installed.
  DriverLibrary(std::string_view backend, std::initializer_list<const char*> files, std::string_view remedy);

  template <class Function>
  void bind(Function*& function, const char* name) const {
    function = reinterpret_cast<Function*>(symbol(name));
  }

 private:
  void* symbol(const char* name) const;

  std::string_view backend_;
  std::optional<os::SharedLibrary> library_;
};

}  // namespace lockstep::gpu
