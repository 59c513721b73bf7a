#include "video/pair/segment_queue.h"

#include <algorithm>
#include <utility>

#include "video/match/frame_map.h"
#include "video/read/checkpoint.h"

namespace lockstep::video {
namespace {

// Reading ahead is limited, since a revision of the match wastes all of it.
constexpr size_t kSegmentsAheadPerSession = 4;

// The session that the consumer waits for must go on, however many records of the others are waiting.
constexpr size_t kMostRecordsInFront = 64;

}  // namespace

SegmentQueue::SegmentQueue(uint64_t first, size_t sessions, size_t most_records)
    : paces_(sessions), most_records_(most_records) {
  Segment& segment = claimed_.emplace_back();
  segment.first = segment.reached_ = first;
  segment.end_ = FrameMap::kEndless;
}

void SegmentQueue::set_cuts(std::span<const uint64_t> cuts) {
  const std::scoped_lock lock(mutex_);
  end_ = cuts.back();
  if (!claimed_.empty() && !claimed_.front().closed_) {
    Segment& first = claimed_.front();
    std::copy_if(cuts.begin(), cuts.end() - 1, std::back_inserter(cuts_),
                 [&](uint64_t cut) { return cut >= first.reached_; });
    if (!cuts_.empty()) first.end_ = cuts_.front();
  }
  for_sessions_.notify_all();
}

// A slow session, such as one that decodes in software, should not hold up the end.
bool SegmentQueue::would_finish_last(size_t session) const {
  const double own = paces_[session].rate();
  const double best = std::ranges::max(paces_, {}, &Pace::rate).rate();
  // A session counts as slow only if the fastest one is at least this many times as fast.
  constexpr double kSlowRatio = 1.5;
  if (own == 0 || kSlowRatio * own > best) return false;
  double others = -own;
  for (const Pace& pace : paces_) others += pace.rate();
  const auto length = static_cast<double>((cuts_.size() > 1 ? cuts_[1] : end_.value()) - cuts_.front());
  return length / own > static_cast<double>(end_.value() - cuts_.front()) / others + length / best;
}

SegmentQueue::Segment* SegmentQueue::claim(size_t session) {
  std::unique_lock lock(mutex_);
  Segment* segment = nullptr;
  if (session == 0 && !std::exchange(started_, true)) {
    segment = &claimed_.front();
  } else {
    for_sessions_.wait(lock, [&] {
      return stopping_ ||
             (end_ && (cuts_.empty() || claimed_.size() < kSegmentsAheadPerSession * paces_.size()));
    });
    if (stopping_ || cuts_.empty() || would_finish_last(session)) {
      paces_[session] = {};
      return nullptr;
    }
    segment = &claimed_.emplace_back();
    segment->first = segment->reached_ = cuts_.front();
    segment->follows_a_cut = true;
    cuts_.pop_front();
    // The last segment goes on until a video really ends, which may be later than expected.
    segment->end_ = cuts_.empty() ? FrameMap::kEndless : cuts_.front();
  }
  paces_[session].claimed = Clock::now();
  return segment;
}

bool SegmentQueue::may_read(Segment& segment, uint64_t index) {
  std::unique_lock lock(mutex_);
  for_sessions_.wait(lock, [&] {
    return stopping_ || index >= segment.end_ || records_ < most_records_ ||
           (&segment == &claimed_.front() && segment.records_.size() < kMostRecordsInFront);
  });
  if (stopping_ || index >= segment.end_) return false;
  segment.reached_ = std::max(segment.reached_, index + 1);
  return true;
}

void SegmentQueue::add(Segment& segment, PairRecord record) {
  const std::scoped_lock lock(mutex_);
  segment.records_.push_back(std::move(record));
  ++records_;
  if (&segment == &claimed_.front()) for_consumer_.notify_one();
}

void SegmentQueue::close(size_t session, Segment& segment, std::exception_ptr failure) {
  const std::scoped_lock lock(mutex_);
  Pace& pace = paces_[session];
  pace.pairs += static_cast<double>(segment.reached_ - segment.first);
  pace.seconds += std::chrono::duration<double>(Clock::now() - pace.claimed).count();
  // The others must not count on a session that has failed.
  if (failure) pace = {};
  segment.closed_ = true;
  segment.failure_ = std::move(failure);
  for_consumer_.notify_one();
}

void SegmentQueue::fail(std::exception_ptr failure) {
  const std::scoped_lock lock(mutex_);
  if (!failure_) failure_ = std::move(failure);
  for_consumer_.notify_one();
}

std::optional<PairRecord> SegmentQueue::take() {
  constexpr std::chrono::milliseconds kBetweenChecks(50);
  std::unique_lock lock(mutex_);
  while (!claimed_.empty() || !cuts_.empty()) {
    if (failure_) std::rethrow_exception(failure_);
    Segment* front = claimed_.empty() ? nullptr : &claimed_.front();
    if (front != nullptr && !front->records_.empty()) {
      PairRecord record = std::move(front->records_.front());
      front->records_.pop_front();
      if (records_-- >= most_records_) for_sessions_.notify_all();
      return record;
    }
    if (front != nullptr && front->closed_) {
      if (front->failure_) std::rethrow_exception(front->failure_);
      claimed_.pop_front();
      for_sessions_.notify_all();
    } else if (for_consumer_.wait_for(lock, kBetweenChecks) == std::cv_status::timeout) {
      lock.unlock();
      Checkpoint::pass();
      lock.lock();
    }
  }
  return std::nullopt;
}

void SegmentQueue::stop() {
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  for_sessions_.notify_all();
}

bool SegmentQueue::stopping() {
  const std::scoped_lock lock(mutex_);
  return stopping_;
}

}  // namespace lockstep::video
