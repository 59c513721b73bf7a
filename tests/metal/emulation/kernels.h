// Kernel variants that are compiled for the host, through Metal's prelude. Each has a generated source, which
// like Metal is C++14, and which includes little so as to compile quickly.
#pragma once

#include <cstddef>

namespace lockstep {
namespace test {

struct Launch {
  const void* params;
  unsigned group_x;
  unsigned group_y;
};

struct HostKernel {
  // `source` is the kernel's path below src/, without the extension.
  const char* source;
  const char* name;
  const char* variant;
  int group_size;
  size_t shared_bytes;
  void (*run_thread)(const void* launch);
};

// Registers a kernel. The generated sources call this before main() starts.
bool list_host_kernel(const HostKernel& kernel);

}  // namespace test
}  // namespace lockstep
