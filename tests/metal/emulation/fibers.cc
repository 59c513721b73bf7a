// ucontext starts the fibers, and _longjmp switches between them, since swapcontext makes a system call. The
// fortified _longjmp refuses to change stacks.
#undef _FORTIFY_SOURCE
#include "metal/emulation/fibers.h"

#include <ucontext.h>

#include <array>
#include <csetjmp>
#include <cstring>
#include <memory>
#include <optional>

#include "core/fail.h"

namespace lockstep::test::fibers {
namespace {

constexpr int kMaxThreads = 256;
constexpr int kMaxWidth = 64;
constexpr size_t kMaxGroupBytes = 32768;

struct Exchange {
  std::array<uint32_t, kMaxWidth> of_lane{};
  uint32_t sum = 0;
};

enum class Stop { kExchange, kBarrier, kEnd };

struct Fiber {
  std::array<std::byte, 65536> stack;
  std::jmp_buf registers;
  Stop stop;
  uint32_t given;
};

class Scheduler;
thread_local Scheduler* scheduler = nullptr;

class Scheduler {
 public:
  Scheduler() {
    scheduler = this;
    for (current_ = 0; current_ < kMaxThreads; ++current_) start_fiber();
  }

  void run(const Group& group) {
    group_ = group;
    std::memset(memory_.data(), 0xA5, group.shared_bytes);
    const int subgroups = group.threads / group.subgroup_width;
    for (std::optional<Stop> agreed; agreed != Stop::kEnd;) {
      agreed.reset();
      for (int i = 0; i < subgroups; ++i)
        agree(agreed, run_subgroup(in_turn(i, subgroups) * group.subgroup_width));
    }
  }

  void yield(Stop stop, uint32_t given = 0) {
    Fiber& fiber = fibers_[current_];
    fiber.stop = stop;
    fiber.given = given;
    switch_to(home_, fiber.registers);
  }

  int current() const { return current_; }
  const Group& group() const { return group_; }
  void* memory() { return memory_.data(); }
  const Exchange& exchanged() const { return exchanged_; }

 private:
  [[gnu::noinline]] static void switch_to(std::jmp_buf& to, std::jmp_buf& from) {
    if (_setjmp(from) == 0) _longjmp(to, 1);
  }

  static void agree(std::optional<Stop>& agreed, Stop stop) {
    if (agreed.value_or(stop) != stop)
      fail(std::errc::io_error, "not every thread reached a barrier or a subgroup sum");
    agreed = stop;
  }

  static void serve_groups() {
    while (true) {
      scheduler->yield(Stop::kEnd);
      scheduler->group_.body(scheduler->group_.argument);
    }
  }

  [[gnu::noinline]] void start_fiber() {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = fibers_[current_].stack.data();
    context.uc_stack.ss_size = fibers_[current_].stack.size();
    context.uc_link = nullptr;
    makecontext(&context, serve_groups, 0);
    if (_setjmp(home_) == 0) setcontext(&context);
  }

  int in_turn(int turn, int count) const { return group_.backwards ? count - 1 - turn : turn; }

  Stop run_subgroup(int first) {
    const int width = group_.subgroup_width;
    while (true) {
      std::optional<Stop> agreed;
      for (int i = 0; i < width; ++i) {
        current_ = first + in_turn(i, width);
        switch_to(fibers_[current_].registers, home_);
        agree(agreed, fibers_[current_].stop);
      }
      if (agreed != Stop::kExchange) return fibers_[first].stop;
      exchanged_.sum = 0;
      for (int lane = 0; lane < width; ++lane)
        exchanged_.sum += exchanged_.of_lane[lane] = fibers_[first + lane].given;
    }
  }

  Group group_;
  int current_ = 0;
  Exchange exchanged_;
  std::jmp_buf home_;
  alignas(16) std::array<std::byte, kMaxGroupBytes> memory_;
  std::array<Fiber, kMaxThreads> fibers_;
};

}  // namespace

void run(const Group& group) {
  if (group.threads > kMaxThreads || group.subgroup_width > kMaxWidth ||
      group.threads % group.subgroup_width != 0 || group.shared_bytes > kMaxGroupBytes) {
    fail("a group of {} threads and {} bytes does not fit subgroups of {} and the dialect's limits",
         group.threads, group.shared_bytes, group.subgroup_width);
  }
  // After a failure the fibers are stuck in the middle of a body, so they are not kept.
  thread_local std::unique_ptr<Scheduler> idle;
  std::unique_ptr<Scheduler> running = idle ? std::move(idle) : std::make_unique<Scheduler>();
  running->run(group);
  idle = std::move(running);
}

int thread_id() { return scheduler->current(); }
int subgroup_width() { return scheduler->group().subgroup_width; }
void* group_memory() { return scheduler->memory(); }
void barrier() { scheduler->yield(Stop::kBarrier); }

uint32_t subgroup_sum(uint32_t value) {
  scheduler->yield(Stop::kExchange, value);
  return scheduler->exchanged().sum;
}

uint32_t value_of_lane(uint32_t value, uint32_t lane) {
  scheduler->yield(Stop::kExchange, value);
  return scheduler->exchanged().of_lane.at(lane);
}

}  // namespace lockstep::test::fibers
