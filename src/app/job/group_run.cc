#include "app/job/group_run.h"

#include <algorithm>

namespace lockstep::job {
namespace {

// Reading is slower than the GPU, so more would only add pinned pictures, which are costly to allocate.
constexpr unsigned kSubmissionsInFlight = 4;

}  // namespace

GroupRun::GroupRun(const Plan& plan, std::vector<Member> members, unsigned threads, const Observer& observer)
    : observer_(observer), plan_(plan), members_(std::move(members)) {
  for (const Member& member : members_) start_ = std::min(start_, member.keeper->next_frame());
  scorer_.emplace(plan_, std::span<ScoreTable>(),
                  ScorerSettings{.threads = threads,
                                 .submissions_in_flight = kSubmissionsInFlight,
                                 .on_sums = std::bind_front(&GroupRun::on_sums, this),
                                 .chunk_start = start_,
                                 .check_samples = false});
}

// A pair's marks depend on the one before, whatever the metrics need.
uint32_t GroupRun::first_pair() const {
  return start_ - std::min<uint32_t>(start_, std::max(plan_.lead_in(), 1));
}

void GroupRun::on_sums(uint32_t frame, std::span<const std::byte> sums) {
  for (size_t i = 0; i < members_.size(); ++i)
    members_[i].keeper->add_sums(frame, plan_, static_cast<int>(i), sums);
}

size_t GroupRun::push(const video::Pairs& pairs) {
  const bool wanted = uint64_t{pairs.index} + plan_.lead_in() >= start_;
  std::vector<Picture> distorted;
  size_t count = 0;
  for (size_t i = 0; i < members_.size(); ++i) {
    const auto& [rendition, keeper] = members_[i];
    const video::Pairs::Member& pair = pairs.members[i];
    // One that has ended keeps its place, but gets no more scores.
    distorted.push_back(pair.picture ? pair.picture : pairs.reference);
    if (!pair.picture && !keeper->ended()) {
      wait();
      keeper->end();
    } else if (pair.picture && wanted) {
      ++count;
      keeper->note_pair(pairs.index, pair);
      if (observer_.on_pair) observer_.on_pair(rendition, pairs.index, pairs.reference, pair.picture);
    }
  }
  if (count > 0) scorer_->push(pairs.index, pairs.reference, distorted);
  return count;
}

void GroupRun::wait() { scorer_->wait_for(UINT32_MAX); }

}  // namespace lockstep::job
