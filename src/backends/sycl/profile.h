// How long each kernel has run on a device, by the device's own clock.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace lockstep::sycl {

// Thread-safe.
class Profile {
 public:
  // It counts from the next submission on. Totals are kept while it is off.
  void set_enabled(bool enabled) { enabled_ = enabled; }
  bool enabled() const { return enabled_; }

  void add(const std::string& kernel, uint64_t nanoseconds);

  // A table with a line per kernel, the slowest first.
  std::string text() const;

 private:
  struct Total {
    uint64_t launches = 0;
    uint64_t nanoseconds = 0;
  };

  std::atomic<bool> enabled_ = false;
  mutable std::mutex mutex_;
  std::map<std::string, Total> totals_;
};

}  // namespace lockstep::sycl
