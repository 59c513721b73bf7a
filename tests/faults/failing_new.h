// Replaces operator new in the program that links it, with one that can be made to fail.
#pragma once

#include <cstdint>

namespace lockstep::test {

// While a FailingNew lives, `good` more allocations succeed on any thread. Then the next one fails, or all
// do.
class FailingNew {
 public:
  enum class Failures { kOne, kAll };

  FailingNew(int64_t good, Failures failures);
  ~FailingNew();
  FailingNew(const FailingNew&) = delete;
  FailingNew& operator=(const FailingNew&) = delete;

  static bool has_failed();
};

}  // namespace lockstep::test
