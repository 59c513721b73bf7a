// Ownership of a POSIX file descriptor.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

#include "core/fail.h"

namespace lockstep {

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

inline constexpr Message kSystemError{Severity::kError, "system_error",
                                      R"(cannot {action} "{path}": {reason})"};

// Throws for the system call that just failed, as in: cannot open "a.y4m": No such file or directory.
[[noreturn]] inline void fail_with_errno(std::string_view action, std::string_view path) {
  const int code = errno;
  throw Error(static_cast<std::errc>(code),
              diagnose(kSystemError, action, path, std::generic_category().message(code)));
}

}  // namespace lockstep
