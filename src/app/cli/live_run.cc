#include "app/cli/live_run.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "app/cli/signals.h"
#include "engine/steps.h"

namespace lockstep::cli {
namespace {

// Input that is silent for one whole tick has stalled.
constexpr std::chrono::milliseconds kTick(100);

constexpr std::chrono::seconds kPatience(2);
constexpr std::string_view kInterrupted = "\nvmaf: interrupted; the streamed log has the finished frames\n";

std::atomic<int> received_signal;
std::atomic<bool> reported_lately;

// False as soon as it is asked to stop.
bool sleep_unless_stopped(const std::stop_token& stop, std::chrono::milliseconds time) {
  std::mutex unshared;
  std::unique_lock lock(unshared);
  return !std::condition_variable_any().wait_for(lock, stop, time, [&] { return stop.stop_requested(); });
}

// If nobody reads the stream, its writer waits for ever, and holds the locks that finishing would need.
void end_if_stuck(const std::stop_token& stop) {
  while (received_signal == 0) {
    if (!sleep_unless_stopped(stop, kTick)) return;
  }
  reported_lately = false;
  while (sleep_unless_stopped(stop, kPatience)) {
    if (!reported_lately.exchange(false)) die_by(received_signal, kInterrupted);
  }
}

class LiveRun {
 public:
  LiveRun(job::Job& job, const job::Observer& observer)
      : job_(job), observer_(observer), pairs_(job.renditions().size()) {}

  job::Outcome run() {
    const std::jthread watchdog(end_if_stuck);
    job::Outcome outcome;
    std::exception_ptr failure;
    {
      const os::InterruptionHandler interruption([](int signal) { received_signal = signal; });
      const std::jthread watcher([this](const std::stop_token& stop) { watch(stop); });
      try {
        outcome = job_.run(wrapped_observer());
      } catch (...) {
        failure = std::current_exception();
      }
    }
    // Ctrl-C also ends whatever writes into a pipe, so a failure may be only its effect.
    if (received_signal != 0) die();
    if (watcher_failure_) std::rethrow_exception(watcher_failure_);
    if (failure) std::rethrow_exception(failure);
    return outcome;
  }

 private:
  job::Observer wrapped_observer() {
    job::Observer wrapped = observer_;
    wrapped.on_pair = [this](size_t rendition, uint32_t frame, const Picture& reference,
                             const Picture& distorted) {
      if (observer_.on_pair) observer_.on_pair(rendition, frame, reference, distorted);
      waiting_after_ = 0;
      pairs_[rendition] = frame + uint64_t{1};
    };
    wrapped.on_progress = [this](uint64_t done, std::optional<uint64_t> expected) {
      observer_.on_progress(done, expected);
      waiting_after_ = done;
    };
    wrapped.on_frame = [this](size_t rendition, uint32_t frame) {
      // After a signal, the end of a pipe is not that of the clip, and the last frames lack their neighbours.
      const uint64_t lookahead = job_.renditions()[rendition].plan->steps().lookahead;
      if (received_signal != 0 && frame + lookahead >= pairs_[rendition]) return;
      const std::scoped_lock lock(reporting_);
      observer_.on_frame(rendition, frame);
      reported_lately = true;
    };
    wrapped.should_stop = [this] { return received_signal != 0 || watcher_failed_; };
    return wrapped;
  }

  void watch(const std::stop_token& stop) {
    uint64_t last_seen = 0;
    while (sleep_unless_stopped(stop, kTick)) {
      const bool signalled = received_signal != 0;
      const uint64_t seen = waiting_after_;
      if (!watcher_failed_ && (signalled || (seen != 0 && seen == last_seen)))
        settle(signalled ? job::Job::Reason::kStopping : job::Job::Reason::kStalled);
      if (signalled) die();
      last_seen = seen;
    }
  }

  void settle(job::Job::Reason reason) {
    try {
      job_.settle(reason);
    } catch (...) {
      watcher_failure_ = std::current_exception();
      watcher_failed_ = true;
    }
  }

  void die() {
    const std::scoped_lock lock(reporting_);
    die_by(received_signal, kInterrupted);
  }

  job::Job& job_;
  const job::Observer& observer_;
  std::vector<uint64_t> pairs_;            // read so far, by rendition
  std::atomic<uint64_t> waiting_after_{};  // pairs, while the job waits for the next one; else 0
  std::mutex reporting_;                   // so that the process never ends within a line
  std::exception_ptr watcher_failure_;
  std::atomic<bool> watcher_failed_{};
};

}  // namespace

job::Outcome run_live(job::Job& job, const job::Observer& observer) { return LiveRun(job, observer).run(); }

}  // namespace lockstep::cli
