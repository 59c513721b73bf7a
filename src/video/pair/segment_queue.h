// Hands segments to sessions, and what those have read to one consumer, in order.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "video/pair/track.h"

namespace lockstep::video {

// All that a session has found out about one pair.
struct PairRecord {
  struct Part {
    std::optional<Frame> frame;  // Null where the video has none. It seldom keeps its picture.
    TrackProgress progress;
    std::vector<Diagnostic> diagnostics;
  };

  uint64_t index = 0;
  size_t session = 0;
  std::vector<Part> parts;  // By video.
  std::vector<std::byte> sums;
};

// Until the cuts are known there is one endless segment, so that session 0 can start at once. Thread-safe.
class SegmentQueue {
 public:
  struct Segment {
    uint64_t first = 0;
    bool follows_a_cut = false;

   private:
    friend class SegmentQueue;
    uint64_t end_ = 0;
    uint64_t reached_ = 0;  // The session has been allowed the pairs before this one.
    std::deque<PairRecord> records_;
    bool closed_ = false;
    std::exception_ptr failure_;
  };

  // Sessions wait while `most_records` wait for their turn.
  SegmentQueue(uint64_t first, size_t sessions, size_t most_records);

  // As find_cuts gives them. Those that session 0 has passed are left out.
  void set_cuts(std::span<const uint64_t> cuts);

  // For sessions. A segment is theirs until they close it. Null if there is no more work for that session.
  Segment* claim(size_t session);
  bool may_read(Segment& segment, uint64_t index);
  void add(Segment& segment, PairRecord record);

  // The consumer gets a failure in place of the segment's next record.
  void close(size_t session, Segment& segment, std::exception_ptr failure = nullptr);

  // The consumer gets this one at once.
  void fail(std::exception_ptr failure);

  // Null after the last. It passes the thread's checkpoint while it waits.
  std::optional<PairRecord> take();

  void stop();
  bool stopping();

 private:
  using Clock = std::chrono::steady_clock;
  struct Pace {
    double pairs = 0;
    double seconds = 0;
    Clock::time_point claimed;

    double rate() const { return seconds > 0 ? pairs / seconds : 0; }
  };

  bool would_finish_last(size_t session) const;

  std::mutex mutex_;
  std::condition_variable for_sessions_;
  std::condition_variable for_consumer_;
  std::deque<Segment> claimed_;  // The consumer is at the front.
  std::deque<uint64_t> cuts_;    // The starts of those that are not claimed.
  std::optional<uint64_t> end_;  // It comes with the cuts.
  std::vector<Pace> paces_;      // By session.
  bool started_ = false;
  size_t most_records_;
  size_t records_ = 0;
  bool stopping_ = false;
  std::exception_ptr failure_;
};

}  // namespace lockstep::video
