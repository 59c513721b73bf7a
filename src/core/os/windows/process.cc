#include "core/os/process.h"

#include <bit>
#include <cstdlib>

#include "core/os/windows/native.h"

namespace lockstep::os {

// getenv would give the host program's code page, which need not be UTF-8.
std::string environment_variable(const char* name) {
  return to_utf8(text_from([&](wchar_t* text, DWORD size) {
    return ::GetEnvironmentVariableW(to_utf16(name).c_str(), text, size);
  }));
}

void default_environment_variable(const char* name, const char* value) {
  if (environment_variable(name).empty()) ::_wputenv_s(to_utf16(name).c_str(), to_utf16(value).c_str());
}

std::filesystem::path program_path() {
  constexpr DWORD kLongestPath = 32768;
  std::wstring path(kLongestPath, L'\0');
  path.resize(::GetModuleFileNameW(nullptr, path.data(), kLongestPath));
  return follow_links(to_utf8(path));
}

// An affinity mask has room for only 64 cores, so it is used only if someone has narrowed it.
std::optional<unsigned> allowed_cores() {
  DWORD_PTR of_process = 0;
  DWORD_PTR of_system = 0;
  if (::GetProcessAffinityMask(::GetCurrentProcess(), &of_process, &of_system) == 0) return std::nullopt;
  return of_process != of_system ? std::popcount(of_process)
                                 : ::GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

void give_way_to_other_threads() { ::SetThreadPriority(::GetCurrentThread(), THREAD_PRIORITY_LOWEST); }

void keep_freed_memory() {}

// Windows has no limit on a process's address space.
std::optional<uint64_t> memory_limit_without_room_for(size_t /*bytes*/) { return std::nullopt; }

}  // namespace lockstep::os
