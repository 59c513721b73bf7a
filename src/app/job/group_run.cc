#include "app/job/group_run.h"

#include <algorithm>

namespace lockstep::job {
namespace {

// Reading is slower than the GPU, so more submissions would only add pinned pictures, which are costly to
// allocate.
constexpr unsigned kSubmissionsInFlight = 4;

}  // namespace

GroupRun::GroupRun(LadderPlan plan, std::vector<Member> members, unsigned threads, const Observer& observer)
    : observer_(observer), plan_(std::move(plan)), threads_(threads), members_(std::move(members)) {
  for (const Member& member : members_) start_ = std::min(start_, member.keeper->next_frame());
}

Scorer& GroupRun::scorer() {
  if (scorer_) return *scorer_;
  return scorer_.emplace(plan_.plan(), std::span<ScoreTable>(),
                         ScorerSettings{.threads = threads_,
                                        .submissions_in_flight = kSubmissionsInFlight,
                                        .on_sums = std::bind_front(&GroupRun::on_sums, this),
                                        .chunk_start = start_,
                                        .check_samples = false});
}

uint32_t GroupRun::first_pair() const {
  return start_ - std::min<uint32_t>(start_, video::lead_in_of(plan_.plan()));
}

void GroupRun::on_sums(uint32_t frame, std::span<const std::byte> sums) {
  for (size_t i = 0; i < members_.size(); ++i) members_[i].keeper->add_sums(frame, plan_, i, sums);
}

size_t GroupRun::push(const video::Pairs& pairs) {
  const bool wanted = uint64_t{pairs.index} + plan_.plan().lead_in() >= start_;
  std::vector<Picture> distorted;
  size_t count = 0;
  for (size_t i = 0; i < members_.size(); ++i) {
    const auto& [rendition, keeper] = members_[i];
    const video::Pairs::Member& pair = pairs.members[i];
    // A rendition that has ended still has a slot in the plan, which is filled with the reference picture.
    distorted.push_back(pair.present ? pair.picture : pairs.reference);
    if (!pair.present && !keeper->ended()) {
      wait();
      keeper->end();
    } else if (pair.present && wanted) {
      ++count;
      keeper->note_pair(pairs.index, pair);
      if (observer_.on_pair) observer_.on_pair(rendition, pairs.index, pairs.reference, pair.picture);
    }
  }
  if (count > 0 && pairs.scored == nullptr) scorer().push(pairs.index, pairs.reference, distorted);
  if (count > 0 && pairs.scored != nullptr && pairs.index >= start_) on_sums(pairs.index, pairs.scored->sums);
  return count;
}

void GroupRun::wait() {
  if (scorer_) scorer_->wait_for(UINT32_MAX);
}

}  // namespace lockstep::job
