#include "app/job/group_run.h"

#include <algorithm>

#include "engine/steps.h"

namespace lockstep::job {
namespace {

// Reading is slower than the GPU, so more would only add pinned pictures, which are costly to allocate.
constexpr unsigned kSubmissionsInFlight = 4;

}  // namespace

uint32_t first_pair(const Plan& plan, const Settings& settings) {
  const uint32_t start = settings.chunk_start.value_or(0);
  return start - std::min<uint32_t>(start, plan.lead_in());
}

GroupRun::GroupRun(std::span<Rendition> renditions, std::span<const size_t> members, const Settings& settings,
                   unsigned threads, const Observer& observer)
    : settings_(settings), observer_(observer), plan_(renditions[members.front()].plan.value()) {
  std::vector<ScoreTable*> tables;
  for (const size_t index : members) {
    Rendition& rendition = renditions[index];
    tables.push_back(&rendition.table);
    Member& member = members_.emplace_back(Member{index, &rendition});
    if (!settings.predict) continue;
    for (const Model& model : rendition.models)
      member.predictors.emplace_back(model, rendition.table, rendition.format);
  }
  scorer_.emplace(plan_, tables,
                  ScorerSettings{.threads = threads,
                                 .submissions_in_flight = kSubmissionsInFlight,
                                 .on_sums = [this](uint32_t frame,
                                                   std::span<const std::byte> sums) { on_sums(frame, sums); },
                                 .chunk_start = settings.chunk_start,
                                 .check_samples = false});
}

void GroupRun::on_sums(uint32_t frame, std::span<const std::byte> sums) {
  summed_ = frame + 1;
  for (size_t i = 0; i < members_.size() && observer_.on_sums; ++i) {
    if (!members_[i].ended) observer_.on_sums(members_[i].index, frame, static_cast<int>(i), sums);
  }
}

size_t GroupRun::push(const video::Pairs& pairs, const video::PairReader& reader) {
  std::vector<Picture> distorted = pairs.distorted;
  size_t count = 0;
  const bool wanted = pairs.index >= first_pair(plan_, settings_);
  for (size_t i = 0; i < members_.size(); ++i) {
    Member& member = members_[i];
    const video::PairReader::Progress& progress = reader.progress(member.index);
    member.rendition->bitrate = progress.bitrate;
    if (!distorted[i]) {
      end(i);
      distorted[i] = pairs.reference;  // it keeps its place, but gets no more scores
    } else if (wanted) {
      ++count;
      if (progress.time && pairs.index >= settings_.chunk_start.value_or(0))
        member.rendition->times.push_back(*progress.time);
      if (observer_.on_pair) observer_.on_pair(member.index, pairs.index, pairs.reference, distorted[i]);
    }
  }
  if (count > 0) scorer_->push(pairs.index, pairs.reference, distorted);
  finish_decided_frames();
  return count;
}

void GroupRun::end(size_t member) {
  if (members_[member].ended) return;
  scorer_->end_video(static_cast<int>(member));
  finish_frames(members_[member], 0);
  members_[member].ended = true;
}

void GroupRun::settle() {
  scorer_->wait_for(UINT32_MAX);
  finish_decided_frames();
}

void GroupRun::finish_decided_frames() {
  for (Member& member : members_) {
    if (!member.ended) finish_frames(member, plan_.steps().lookahead);
  }
}

void GroupRun::finish_frames(Member& member, uint32_t undecided) {
  Rendition& rendition = *member.rendition;
  if (settings_.chunk_start) rendition.frames = summed_;
  while (uint64_t{rendition.frames} + undecided < summed_) {
    const uint32_t frame = rendition.frames++;
    if (!plan_.steps().keeps(frame)) continue;
    for (size_t i = 0; i < member.predictors.size(); ++i)
      rendition.require_score(i, member.predictors[i], frame);
    if (observer_.on_frame) observer_.on_frame(member.index, frame);
  }
}

}  // namespace lockstep::job
