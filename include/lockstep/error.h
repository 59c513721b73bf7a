// How Lockstep reports failures and doubts.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace lockstep {

// The message names the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  Error(std::errc code, const std::string& message) : std::runtime_error(message), code_(code) {}
  std::errc code() const noexcept { return code_; }

 private:
  std::errc code_;
};

// Receives one line of text, without a newline, on the calling thread. It may throw to stop the work.
using WarningSink = std::function<void(std::string_view)>;

inline void ignore_warning(std::string_view /*message*/) {}

}  // namespace lockstep
