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

// An input counts as stalled if it gives no frame for one whole interval.
constexpr std::chrono::milliseconds kPollInterval(100);

// After a signal, the process ends once no frame has been reported for this long.
constexpr std::chrono::seconds kStuckTimeout(2);
constexpr std::string_view kInterrupted = "\nvmaf: interrupted; the streamed log has the finished frames\n";

std::atomic<int> received_signal;
std::atomic<bool> frame_reported;

// Returns false, without sleeping on, as soon as a stop is requested.
bool sleep_unless_stopped(const std::stop_token& stop, std::chrono::milliseconds time) {
  std::mutex unshared;
  std::unique_lock lock(unshared);
  return !std::condition_variable_any().wait_for(lock, stop, time, [&] { return stop.stop_requested(); });
}

// If nobody reads the stream, its writer waits for ever, and holds the locks that finishing would need.
void end_if_stuck(const std::stop_token& stop) {
  while (received_signal == 0) {
    if (!sleep_unless_stopped(stop, kPollInterval)) return;
  }
  frame_reported = false;
  while (sleep_unless_stopped(stop, kStuckTimeout)) {
    if (!frame_reported.exchange(false)) exit_by_signal(received_signal, kInterrupted);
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
    if (received_signal != 0) exit_between_lines();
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
      frame_reported = true;
    };
    wrapped.should_stop = [this] { return received_signal != 0 || watcher_failed_; };
    return wrapped;
  }

  void watch(const std::stop_token& stop) {
    uint64_t last_seen = 0;
    while (sleep_unless_stopped(stop, kPollInterval)) {
      const bool signalled = received_signal != 0;
      const uint64_t seen = waiting_after_;
      if (!watcher_failed_ && (signalled || (seen != 0 && seen == last_seen)))
        settle(signalled ? job::Job::Reason::kStopping : job::Job::Reason::kStalled);
      if (signalled) exit_between_lines();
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

  void exit_between_lines() {
    const std::scoped_lock lock(reporting_);
    exit_by_signal(received_signal, kInterrupted);
  }

  job::Job& job_;
  const job::Observer& observer_;
  std::vector<uint64_t> pairs_;  // This counts the pairs read so far, for each rendition.
  // While the job waits for input, this is the number of pairs that are done. At other times it is 0.
  std::atomic<uint64_t> waiting_after_{};
  std::mutex reporting_;  // Holding it keeps a signal from ending the process within a line of the log.
  std::exception_ptr watcher_failure_;
  std::atomic<bool> watcher_failed_{};
};

}  // namespace

job::Outcome run_live(job::Job& job, const job::Observer& observer) { return LiveRun(job, observer).run(); }

}  // namespace lockstep::cli
