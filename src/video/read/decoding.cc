#include "video/read/decoding.h"

#include <filesystem>
#include <mutex>

#include "core/fail.h"
#include "core/os/process.h"
#include "core/os/shared_library.h"
#include "video/read/messages.h"

namespace lockstep::video {
namespace {

namespace fs = std::filesystem;

fs::path module_path(const InputSettings& settings) {
  if (const std::string named = os::environment_variable("LOCKSTEP_DECODER"); !named.empty())
    return fs::absolute(named);
  if (!settings.decoder_module.empty()) return settings.decoder_module;
  return (os::program_path().parent_path() / LOCKSTEP_DECODER_FROM_PROGRAMS).lexically_normal();
}

}  // namespace

const Decoding& load_decoding(const InputSettings& settings, std::string_view need) {
  // Inputs are opened in parallel, and ThreadSanitizer cannot see the dynamic loader's own lock.
  static std::mutex loading;
  const std::scoped_lock lock(loading);
  const fs::path path = module_path(settings);
  const os::SharedLibrary module(path.string());
  if (!module) {
    // The loader's error is only a text, so a lack of memory is detected by testing whether FFmpeg's
    // libraries would fit under the process's limits.
    constexpr size_t kLibraryBytes = size_t{512} << 20;
    if (const auto limit = os::memory_limit_without_room_for(kLibraryBytes);
        limit && os::status_of(path.string()))
      fail(kModuleOutOfMemory, need, *limit >> 20);
    fail(kModuleMissing, need, module.problem());
  }
  const auto entry = reinterpret_cast<Decoding::Entry>(module.symbol(Decoding::kEntry));
  const Decoding* decoding = entry != nullptr ? entry(LOCKSTEP_DECODING_INTERFACE) : nullptr;
  if (decoding == nullptr) fail(kModuleOfOtherBuild, need, path.string());
  return *decoding;
}

}  // namespace lockstep::video
