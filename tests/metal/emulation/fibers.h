// One group of GPU threads, as fibers of the calling thread. The kernels include it as C++14.
#pragma once

#include <cstddef>
#include <cstdint>

namespace lockstep {
namespace test {
namespace fibers {

struct Group {
  int threads = 0;
  int subgroup_width = 0;
  // The group's shared memory starts as garbage.
  size_t shared_bytes = 0;
  // `backwards` reverses the order in which subgroups and their lanes take turns.
  bool backwards = false;
  void (*body)(const void* argument) = nullptr;
  const void* argument = nullptr;
};

// Each subgroup runs as far as the next barrier before another starts, so a missing barrier changes results.
// Throws if threads disagree on where they wait.
void run(const Group& group);

// Only a group's body may call the functions below.
int thread_id();
int subgroup_width();
void* group_memory();
void barrier();

// subgroup_sum() and value_of_lane() wait until every lane of the subgroup has given a value.
uint32_t subgroup_sum(uint32_t value);
uint32_t value_of_lane(uint32_t value, uint32_t lane);

}  // namespace fibers
}  // namespace test
}  // namespace lockstep
