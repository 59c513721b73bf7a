#include "video/read/decoding.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <mutex>

#include "core/fail.h"
#include "video/read/messages.h"

namespace lockstep::video {
namespace {

namespace fs = std::filesystem;

fs::path module_path(const InputSettings& settings) {
  if (const char* named = std::getenv("LOCKSTEP_DECODER"); named != nullptr && *named != '\0')
    return fs::absolute(named);
  if (!settings.decoder_module.empty()) return settings.decoder_module;
  std::error_code unknown;
  const fs::path programs = fs::read_symlink("/proc/self/exe", unknown).parent_path();
  return (programs / LOCKSTEP_DECODER_FROM_PROGRAMS).lexically_normal();
}

// The loader gives only a text, so this tries whether FFmpeg's libraries would fit under the limits.
std::optional<uint64_t> exhausted_memory_limit() {
  constexpr size_t kLibraryBytes = size_t{512} << 20;
  rlimit space{};
  rlimit data{};
  if (::getrlimit(RLIMIT_AS, &space) != 0 || ::getrlimit(RLIMIT_DATA, &data) != 0) return std::nullopt;
  const rlim_t limit = std::min(space.rlim_cur, data.rlim_cur);
  if (limit == RLIM_INFINITY) return std::nullopt;
  void* room = ::mmap(nullptr, kLibraryBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room == MAP_FAILED) return limit;
  ::munmap(room, kLibraryBytes);
  return std::nullopt;
}

}  // namespace

// It is never closed, since pictures may outlive every source.
const Decoding& load_decoding(const InputSettings& settings, std::string_view need) {
  static std::mutex loading;  // inputs open side by side, and TSan cannot see the loader's own lock
  const std::scoped_lock lock(loading);
  const fs::path path = module_path(settings);
  void* module = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (module == nullptr) {
    const std::string reason = ::dlerror();
    std::error_code unreadable;
    if (const auto limit = exhausted_memory_limit(); limit && fs::exists(path, unreadable))
      fail(kModuleOutOfMemory, need, *limit >> 20);
    fail(kModuleMissing, need, reason);
  }
  const auto entry = reinterpret_cast<Decoding::Entry>(::dlsym(module, Decoding::kEntry));
  const Decoding* decoding = entry != nullptr ? entry(LOCKSTEP_DECODING_INTERFACE) : nullptr;
  if (decoding == nullptr) fail(kModuleOfOtherBuild, need, path.string());
  return *decoding;
}

}  // namespace lockstep::video
