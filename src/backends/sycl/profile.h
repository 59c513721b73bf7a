// How long each kernel has run on a device, by the device's own clock.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace lockstep::sycl {

// The methods are thread-safe.
class Profile {
 public:
  // The change applies from the next submission on. Totals are kept while profiling is off.
  void set_enabled(bool enabled) { enabled_ = enabled; }
  bool enabled() const { return enabled_; }

  void add(const std::string& kernel, uint64_t nanoseconds);

  // Returns a table with a line for each kernel, the slowest first.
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
