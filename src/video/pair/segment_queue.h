// Hands segments to sessions, and hands their results to one consumer in order.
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

// Holds everything that a session has found out about one pair.
struct PairRecord {
  struct Part {
    // This is null if the video has no such frame. Most frames have had their picture dropped.
    std::optional<Frame> frame;
    TrackProgress progress;
    std::vector<Diagnostic> diagnostics;
  };

  uint64_t index = 0;
  size_t session = 0;
  // There is one part for each video, starting with the reference.
  std::vector<Part> parts;
  std::vector<std::byte> sums;
};

// Until the cuts are known there is one endless segment, so that session 0 can start at once. All methods are
// thread-safe.
class SegmentQueue {
 public:
  struct Segment {
    uint64_t first = 0;
    bool follows_a_cut = false;

   private:
    friend class SegmentQueue;
    uint64_t end_ = 0;
    // The session has been allowed to read the pairs before this one.
    uint64_t reached_ = 0;
    std::deque<PairRecord> records_;
    bool closed_ = false;
    std::exception_ptr failure_;
  };

  // Sessions block while `most_records` records are waiting to be consumed.
  SegmentQueue(uint64_t first, size_t sessions, size_t most_records);

  // Takes the result of find_cuts(). Cuts that session 0 has already passed are ignored.
  void set_cuts(std::span<const uint64_t> cuts);

  // Gives the session a segment, which it owns until it calls close(). Returns null if there is no more work
  // for it.
  Segment* claim(size_t session);
  bool may_read(Segment& segment, uint64_t index);
  void add(Segment& segment, PairRecord record);

  // If there is a failure, take() throws it after the segment's records.
  void close(size_t session, Segment& segment, std::exception_ptr failure = nullptr);

  // Makes take() throw the failure at once.
  void fail(std::exception_ptr failure);

  // Returns the next record, or null after the last. It calls Checkpoint::pass() while it waits, so it can be
  // interrupted.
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
  // The consumer reads from the first of these segments.
  std::deque<Segment> claimed_;
  // These are the first pairs of the segments that no session has claimed yet.
  std::deque<uint64_t> cuts_;
  // The end of the last segment is known once the cuts are set.
  std::optional<uint64_t> end_;
  // There is one pace for each session.
  std::vector<Pace> paces_;
  bool started_ = false;
  size_t most_records_;
  size_t records_ = 0;
  bool stopping_ = false;
  std::exception_ptr failure_;
};

}  // namespace lockstep::video
