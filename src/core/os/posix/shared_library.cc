#include "core/os/shared_library.h"

#include <dlfcn.h>

#ifdef __APPLE__
#include <mach-o/getsect.h>
#else
#include <link.h>
#endif

#include <algorithm>

namespace lockstep::os {

SharedLibrary::SharedLibrary(const std::string& file)
    : handle_(::dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) problem_ = ::dlerror();
}

void* SharedLibrary::symbol(const char* name) const { return ::dlsym(handle_, name); }

#ifdef __APPLE__

std::vector<std::span<const uintptr_t>> data_of_library_around(const void* address) {
  Dl_info library{};
  if (::dladdr(address, &library) == 0) return {};
  size_t bytes = 0;
  const uint8_t* data =
      ::getsegmentdata(static_cast<const mach_header_64*>(library.dli_fbase), "__DATA", &bytes);
  return {{reinterpret_cast<const uintptr_t*>(data), bytes / sizeof(uintptr_t)}};
}

#else

std::vector<std::span<const uintptr_t>> data_of_library_around(const void* address) {
  struct Search {
    uintptr_t address = 0;
    std::vector<std::span<const uintptr_t>> data;
  } search{reinterpret_cast<uintptr_t>(address)};
  const auto visit = [](dl_phdr_info* library, size_t /*size*/, void* context) {
    auto& [wanted, data] = *static_cast<Search*>(context);
    const uintptr_t offset = wanted - library->dlpi_addr;
    const std::span headers(library->dlpi_phdr, library->dlpi_phnum);
    const auto holds_address = [&](const auto& header) {
      return header.p_type == PT_LOAD && offset - header.p_vaddr < header.p_memsz;
    };
    if (std::ranges::none_of(headers, holds_address)) return 0;
    for (const auto& header : headers) {
      if (header.p_type != PT_LOAD || (header.p_flags & PF_W) == 0) continue;
      const uintptr_t start = (library->dlpi_addr + header.p_vaddr) / sizeof(uintptr_t) * sizeof(uintptr_t);
      data.emplace_back(reinterpret_cast<const uintptr_t*>(start), header.p_filesz / sizeof(uintptr_t));
    }
    return 1;
  };
  ::dl_iterate_phdr(visit, &search);
  return search.data;
}

#endif

}  // namespace lockstep::os
