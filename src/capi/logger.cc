#include "capi/logger.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <new>

#include "core/os/terminal.h"

namespace lockstep::capi {
namespace {

std::atomic<int> global_level{VMAF_LOG_LEVEL_INFO};

}  // namespace

Logger Logger::global() { return Logger(global_level); }

void Logger::make_global() const { global_level = level_; }

// One call of fprintf keeps the lines of different threads apart, and needs no memory.
void Logger::log(VmafLogLevel level, std::string_view message, const char* function) const {
  if (level > level_) return;
  static constexpr std::array kPlain{"", "ERROR", "WARNING", "INFO", "DEBUG"};
  static constexpr std::array kColoured{"", "\033[31mERROR\033[0m", "\033[33mWARNING\033[0m",
                                        "\033[32mINFO\033[0m", "\033[34mDEBUG\033[0m"};
  std::fprintf(stderr, "libvmaf %s %s%s%.*s\n", (os::shows_colours(stderr) ? kColoured : kPlain)[level],
               function != nullptr ? function : "", function != nullptr ? ": " : "",
               static_cast<int>(message.size()), message.data());
}

WarningSink Logger::warnings() const {
  return [logger = *this](const Diagnostic& diagnostic) {
    logger.log(VMAF_LOG_LEVEL_WARNING, diagnostic.message);
  };
}

int Logger::report_exception(const char* function) const {
  const auto report = [&](const char* message, int code, VmafLogLevel level = VMAF_LOG_LEVEL_ERROR) {
    log(level, message, function);
    return -code;
  };
  try {
    throw;
  } catch (const FailedProbe& error) {
    return report(error.what(), EINVAL, VMAF_LOG_LEVEL_WARNING);
  } catch (const Error& error) {
    return report(error.what(), static_cast<int>(error.code()));
  } catch (const std::bad_alloc&) {
    return report("out of memory", ENOMEM);
  } catch (const std::exception& error) {
    return report(error.what(), EIO);
  } catch (...) {
    return report("an unknown failure", EIO);
  }
}

}  // namespace lockstep::capi
