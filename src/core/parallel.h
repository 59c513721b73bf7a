// Runs independent pieces of work side by side.
#pragma once

#include <cstddef>
#include <future>
#include <vector>

#include "core/thread_pool.h"

namespace lockstep {

// Calls work(i) for each i below `count`. If calls fail, it rethrows the failure with the lowest i.
template <class Work>
void for_each_in_parallel(size_t count, unsigned threads, const Work& work) {
  ThreadPool pool(threads > 1 ? threads : 0);
  std::vector<std::future<void>> pieces;
  pieces.reserve(count);
  for (size_t i = 0; i < count; ++i) pieces.push_back(pool.run([&work, i](unsigned /*worker*/) { work(i); }));
  for (std::future<void>& piece : pieces) piece.get();
}

}  // namespace lockstep
