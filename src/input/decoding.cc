#include "input/decoding.h"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <mutex>

#include "core/fail.h"

namespace lockstep::input {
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

}  // namespace

// It is never closed, since pictures may outlive every source.
const Decoding& load_decoding(const InputSettings& settings, std::string_view need) {
  static std::mutex loading;  // inputs open side by side, and TSan cannot see the loader's own lock
  const std::scoped_lock lock(loading);
  void* module = ::dlopen(module_path(settings).c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = module != nullptr ? ::dlsym(module, Decoding::kEntry) : nullptr;
  if (entry == nullptr) {
    fail(std::errc::not_supported,
         "{}, which needs the decoding module and FFmpeg's libraries: {}. Install them, or make Y4M first: "
         "ffmpeg -i INPUT -fps_mode passthrough -strict -1 OUTPUT.y4m",
         need, ::dlerror());
  }
  return *reinterpret_cast<Decoding::Entry>(entry)();
}

}  // namespace lockstep::input
