// Messages on stderr, and the border at which exceptions become error codes.
#pragma once

#include <string_view>

#include "core/fail.h"
#include "libvmaf/libvmaf.h"

namespace lockstep::capi {

class Logger {
 public:
  explicit Logger(int level) : level_(level) {}

  // Functions that have no context use this logger, whose level follows the latest vmaf_init.
  static Logger global();
  void make_global() const;

  void log(VmafLogLevel level, std::string_view message, const char* function = nullptr) const;

  // Returns a sink that logs every diagnostic as a warning, even an error. libvmaf ignores such mistakes, and
  // FFmpeg's users would not see an error.
  WarningSink warnings() const;

  // Logs the exception that is being handled, and returns its negative errno.
  int report_exception(const char* function) const;

 private:
  int level_;
};

// A failure that clients provoke to find out what a string names. It is logged as a warning.
class FailedProbe : public Error {
 public:
  explicit FailedProbe(const std::string& message) : Error(std::errc::invalid_argument, message) {}
};

template <class Work>
int guarded(const char* function, Logger logger, const Work& work) {
  try {
    work();
    return 0;
  } catch (...) {
    return logger.report_exception(function);
  }
}

template <class Work>
int guarded(const char* function, const Work& work) {
  return guarded(function, Logger::global(), work);
}

template <class T>
T* required(T* argument, std::string_view what) {
  if (argument == nullptr) fail("{} is NULL", what);
  return argument;
}

}  // namespace lockstep::capi
