#include "core/os/shared_library.h"

#include "core/os/windows/native.h"

namespace lockstep::os {

// The loader looks beside the program and in the system's folder, but never in the working folder, which may
// hold somebody else's files.
SharedLibrary::SharedLibrary(const std::string& file)
    : handle_(::LoadLibraryExW(to_utf16(file).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)) {
  if (handle_ != nullptr) return;
  const DWORD error = ::GetLastError();
  problem_ =
      file + (error == ERROR_MOD_NOT_FOUND ? " was not found" : ": Windows error " + std::to_string(error));
}

void* SharedLibrary::symbol(const char* name) const {
  return reinterpret_cast<void*>(::GetProcAddress(static_cast<HMODULE>(handle_), name));
}

}  // namespace lockstep::os
