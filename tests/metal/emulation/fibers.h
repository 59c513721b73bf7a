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
  size_t shared_bytes = 0;  // they start as rubbish
  bool backwards = false;   // the order in which subgroups and their lanes take turns
  void (*body)(const void* argument) = nullptr;
  const void* argument = nullptr;
};

// Each subgroup runs as far as the next barrier before another starts, so a missing barrier changes results.
// Throws if threads disagree on where they wait.
void run(const Group& group);

// The rest is for a group's body.
int thread_id();
int subgroup_width();
void* group_memory();
void barrier();

// Both wait until every lane of the subgroup has given a value.
uint32_t subgroup_sum(uint32_t value);
uint32_t value_of_lane(uint32_t value, uint32_t lane);

}  // namespace fibers
}  // namespace test
}  // namespace lockstep
