// Workers that take tasks oldest first.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace lockstep {

// Returns how many cores this process may run on.
unsigned usable_cores();

class ThreadPool {
 public:
  // Workers are started as tasks need them. With 0 workers, each task runs inside `run`.
  explicit ThreadPool(unsigned workers) : limit_(workers) {}
  // The destructor drops the tasks that have not started.
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  // The task is told which worker runs it: a number below max(1, workers).
  std::future<void> run(std::function<void(unsigned worker)> task);

 private:
  void start_worker();
  void work(unsigned worker);

  unsigned limit_;
  unsigned idle_ = 0;
  bool stopping_ = false;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::packaged_task<void(unsigned)>> tasks_;
  std::vector<std::thread> workers_;
};

}  // namespace lockstep
