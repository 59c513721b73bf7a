#include "faults/failing_new.h"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <limits>
#include <new>

namespace lockstep::test {
namespace {

constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

std::atomic<int64_t> good_left{kNever};
std::atomic<bool> keeps_failing;

void* allocate(size_t bytes, size_t alignment) {
  const int64_t left = good_left--;
  void* memory = nullptr;
  if (left == 0 || (left < 0 && keeps_failing) ||
      posix_memalign(&memory, std::max(alignment, alignof(std::max_align_t)), bytes) != 0) {
    throw std::bad_alloc();
  }
  return memory;
}

void release(void* memory) { std::free(memory); }  // NOLINT(*-no-malloc)

}  // namespace

FailingNew::FailingNew(int64_t good, Failures failures) {
  keeps_failing = failures == Failures::kAll;
  good_left = good;
}

FailingNew::~FailingNew() { good_left = kNever; }

bool FailingNew::has_failed() { return good_left < 0; }

}  // namespace lockstep::test

using lockstep::test::allocate;
using lockstep::test::release;

// A sanitizer replaces every form of operator new, so no form here can be left to forward to another.
void* operator new(size_t bytes) { return allocate(bytes, 1); }
void* operator new[](size_t bytes) { return allocate(bytes, 1); }
void* operator new(size_t bytes, std::align_val_t alignment) {
  return allocate(bytes, static_cast<size_t>(alignment));
}
void* operator new[](size_t bytes, std::align_val_t alignment) {
  return allocate(bytes, static_cast<size_t>(alignment));
}
void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return std::malloc(bytes);
}  // NOLINT(*-no-malloc)
void operator delete(void* memory) noexcept { release(memory); }
void operator delete[](void* memory) noexcept { release(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { release(memory); }
void operator delete[](void* memory, size_t /*bytes*/) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }
void operator delete[](void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }
void operator delete(void* memory, size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  release(memory);
}
