#include "core/thread_pool.h"

#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "core/os/process.h"

namespace lockstep {
namespace {

constexpr unsigned kNoWorker = -1;

struct DroppedTask : std::exception {
  const char* what() const noexcept override { return "the task was dropped"; }
};

}  // namespace

unsigned usable_cores() {
  return os::allowed_cores().value_or(std::max(1U, std::thread::hardware_concurrency()));
}

ThreadPool::~ThreadPool() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& worker : workers_) worker.join();
  // Each dropped task is run so that it throws at once. Destroying a task that has not run allocates, which
  // would end a process that is out of memory.
  for (auto& task : tasks_) task(kNoWorker);
}

std::future<void> ThreadPool::run(std::function<void(unsigned)> task) {
  // A packaged task keeps its function for as long as the future lives; what it captured must go sooner.
  std::packaged_task<void(unsigned)> packaged([task = std::move(task)](unsigned worker) mutable {
    if (worker == kNoWorker) throw DroppedTask();
    std::exchange(task, nullptr)(worker);
  });
  std::future<void> done = packaged.get_future();
  if (limit_ == 0) {
    packaged(0);
    return done;
  }
  {
    const std::scoped_lock lock(mutex_);
    if (tasks_.size() >= idle_ && workers_.size() < limit_) {
      start_worker();
    }
    tasks_.push_back(std::move(packaged));
  }
  wake_.notify_one();
  return done;
}

void ThreadPool::start_worker() {
  try {
    workers_.emplace_back(&ThreadPool::work, this, static_cast<unsigned>(workers_.size()));
  } catch (const std::system_error&) {
    fail(std::errc::not_enough_memory,
         "cannot start a thread, for lack of memory or by a limit on processes; ask for fewer threads");
  }
}

void ThreadPool::work(unsigned worker) {
  std::unique_lock lock(mutex_);
  while (true) {
    ++idle_;
    wake_.wait(lock, [this] { return stopping_ || !tasks_.empty(); });
    --idle_;
    if (stopping_) return;
    std::packaged_task<void(unsigned)> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task(worker);
    lock.lock();
  }
}

}  // namespace lockstep
