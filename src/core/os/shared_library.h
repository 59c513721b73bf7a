// A shared library that is opened at run time.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace lockstep::os {

// The library is never closed, because drivers keep threads and exit handlers, and a module's objects may
// outlive their users.
class SharedLibrary {
 public:
  // Takes a path, or a name that the system's loader looks for.
  explicit SharedLibrary(const std::string& file);

  explicit operator bool() const { return handle_ != nullptr; }

  // Says why the library could not be opened, with the name of what is missing.
  const std::string& problem() const { return problem_; }

  // Returns null if the library lacks the symbol.
  void* symbol(const char* name) const;

 private:
  void* handle_ = nullptr;
  std::string problem_;
};

// Returns the initialised, writable data of the library that holds an address. This function does not exist
// on Windows.
std::vector<std::span<const uintptr_t>> data_of_library_around(const void* address);

}  // namespace lockstep::os
