#include "video/pair/session.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "core/os/process.h"
#include "lockstep/scorer.h"

namespace lockstep::video {
namespace {

class Session {
 public:
  Session(const SegmentWork& work, size_t number, SegmentQueue& queue)
      : work_(work),
        plan_(work.sessions.at(number)),
        number_(number),
        queue_(queue),
        diagnostics_(work.inputs.size()) {
    for (size_t i = 0; i < work.inputs.size(); ++i) {
      const SegmentWork::Input& input = work.inputs[i];
      Destination destination = plan_.destination;
      destination.thumbnails = input.thumbnails;
      destination.sparse_chroma_from = input.sparse_chroma_from;
      tracks_.emplace_back(
          work.pipeline.open_session(*input.video, input.recipe, destination),
          [this, i](const Diagnostic& diagnostic) { diagnostics_[i].push_back(diagnostic); });
    }
    if (!plan_.plan) return;
    scorer_.emplace(*plan_.plan, std::span<ScoreTable>(),
                    ScorerSettings{.threads = plan_.threads,
                                   .frames_per_submission = 1,
                                   .submissions_in_flight = kSessionFramesInFlight,
                                   .on_sums = std::bind_front(&Session::on_sums, this),
                                   .chunk_start = 0,
                                   .check_samples = false});
  }

  void read(SegmentQueue::Segment& segment) {
    segment_ = &segment;
    const uint64_t scored = std::max(segment.first, work_.first_scored);
    // The first segment of an index has no lead-in, since the frames that the user skips may be damaged.
    const uint64_t lead_in = scorer_ || segment.follows_a_cut ? lead_in_of(plan_.plan) : 0;
    const uint64_t start = std::min(segment.first, scored - std::min(scored, lead_in));
    // A segment that follows closely on the last one is reached by reading on.
    if (!next_ || start > *next_) {
      next_ = start;
      first_scored_ = scored;
      if (scorer_) scorer_->leap_to(static_cast<uint32_t>(scored));
    }
    for (bool goes_on = true; goes_on && queue_.may_read(segment, *next_);) goes_on = read_pair((*next_)++);
    if (scorer_) scorer_->wait_for(UINT32_MAX);
  }

 private:
  struct Pending {
    PairRecord record;
    bool awaits_sums = false;
  };

  // Returns false once the videos have ended.
  bool read_pair(uint64_t index) {
    PairRecord record{.index = index, .session = number_};
    std::vector<Picture> pictures;
    for (size_t i = 0; i < tracks_.size(); ++i) {
      const std::optional<FramePair> pair = work_.inputs[i].map.at(index);
      const Frame* frame = pair ? tracks_[i].at(frame_of(*pair, work_.inputs[i].side)) : nullptr;
      PairRecord::Part& part = record.parts.emplace_back(
          PairRecord::Part{.progress = tracks_[i], .diagnostics = std::exchange(diagnostics_[i], {})});
      if (frame != nullptr) {
        part.frame = *frame;
        part.frame->decoded.reset();
        if (!work_.keeps_pictures(index)) part.frame->picture = {};
      }
      // A rendition that has ended still has a slot in the plan, which is filled with the reference picture.
      pictures.push_back(frame != nullptr ? frame->picture : (i > 0 ? pictures.front() : Picture()));
    }
    const auto has_frame = [](const PairRecord::Part& part) { return part.frame.has_value(); };
    const bool is_pair =
        has_frame(record.parts.front()) &&
        (record.parts.size() == 1 || std::any_of(record.parts.begin() + 1, record.parts.end(), has_frame));
    const bool is_pushed = is_pair && scorer_ && index + plan_.plan->lead_in() >= first_scored_;

    if (index >= segment_->first)
      pending_.push_back({std::move(record), is_pushed && index >= first_scored_});
    if (is_pushed)
      scorer_->push(static_cast<uint32_t>(index), pictures.front(), std::span(pictures).subspan(1));
    deliver_finished_records();
    return is_pair || index < segment_->first;
  }

  void on_sums(uint32_t index, std::span<const std::byte> sums) {
    if (index < segment_->first) return;
    Pending& pending = pending_.at(index - pending_.front().record.index);
    pending.record.sums.assign(sums.begin(), sums.end());
    pending.awaits_sums = false;
    deliver_finished_records();
  }

  void deliver_finished_records() {
    for (; !pending_.empty() && !pending_.front().awaits_sums; pending_.pop_front())
      queue_.add(*segment_, std::move(pending_.front().record));
  }

  const SegmentWork& work_;
  const SessionPlan& plan_;
  size_t number_;
  SegmentQueue& queue_;
  SegmentQueue::Segment* segment_ = nullptr;
  std::optional<uint64_t> next_;
  // This is the first pair to be scored since the session last jumped ahead.
  uint64_t first_scored_ = 0;
  std::vector<std::vector<Diagnostic>> diagnostics_;
  std::deque<Pending> pending_;
  std::vector<Track> tracks_;
  std::optional<Scorer> scorer_;
};

}  // namespace

void run_session(const SegmentWork& work, size_t session, SegmentQueue& queue) {
  if (work.sessions.at(session).uses_idle_cores) os::give_way_to_other_threads();
  SegmentQueue::Segment* segment = nullptr;
  try {
    Session own(work, session, queue);
    while ((segment = queue.claim(session)) != nullptr) {
      own.read(*segment);
      queue.close(session, *std::exchange(segment, nullptr));
    }
  } catch (...) {
    segment != nullptr ? queue.close(session, *segment, std::current_exception())
                       : queue.fail(std::current_exception());
  }
}

}  // namespace lockstep::video
