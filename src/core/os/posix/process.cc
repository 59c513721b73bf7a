#include "core/os/process.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <sched.h>
#endif

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>

namespace lockstep::os {

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void default_environment_variable(const char* name, const char* value) {
  ::setenv(name, value, /*overwrite=*/0);
}

std::filesystem::path program_path() {
  std::error_code unknown;
#ifdef __APPLE__
  std::array<char, PATH_MAX> path{};
  uint32_t size = path.size();
  ::_NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.data(), unknown);
#else
  return std::filesystem::read_symlink("/proc/self/exe", unknown);
#endif
}

std::optional<unsigned> allowed_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::nullopt;
}

void give_way_to_other_threads() {
#ifdef __linux__
  // On Linux, setpriority affects the calling thread alone. A failure only costs speed.
  constexpr int kNicest = 19;
  ::setpriority(PRIO_PROCESS, 0, kNicest);
#endif
}

void keep_freed_memory() {
#ifdef __GLIBC__
  // The threshold is the highest that glibc takes. The padding keeps a thread's further heaps from being
  // unmapped.
  constexpr int kMebibyte = 1 << 20;
  ::mallopt(M_MMAP_THRESHOLD, 32 * kMebibyte);
  ::mallopt(M_TRIM_THRESHOLD, 1024 * kMebibyte);
  ::mallopt(M_TOP_PAD, 64 * kMebibyte);
#endif
}

size_t page_bytes() { return ::sysconf(_SC_PAGESIZE); }

std::optional<uint64_t> memory_limit_without_room_for(size_t bytes) {
  rlimit space{};
  rlimit data{};
  if (::getrlimit(RLIMIT_AS, &space) != 0 || ::getrlimit(RLIMIT_DATA, &data) != 0) return std::nullopt;
  const rlim_t limit = std::min(space.rlim_cur, data.rlim_cur);
  if (limit == RLIM_INFINITY) return std::nullopt;
  void* room =
      ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room == MAP_FAILED) return limit;
  ::munmap(room, bytes);
  return std::nullopt;
}

}  // namespace lockstep::os
