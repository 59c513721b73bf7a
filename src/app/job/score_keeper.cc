#include "app/job/score_keeper.h"

#include <algorithm>

namespace lockstep::job {
namespace {

size_t frames_to_hold(const Plan& plan, const Settings& settings) {
  // Differing timestamps are noticed at once, so their check needs few frames to be held.
  constexpr size_t kForTimes = 2;
  constexpr size_t kForPictures = video::TimeCheck::kDelay + 16;
  // Memory is limited too, since a heat map's sums are as large as a picture.
  constexpr size_t kMostBytes = size_t{256} << 20;
  if (settings.input.as_is) return kForTimes;
  return std::clamp(kMostBytes / std::max<size_t>(plan.steps().sums_bytes, 1), kForTimes, kForPictures);
}

}  // namespace

ScoreKeeper::ScoreKeeper(std::span<Rendition> renditions, size_t index, const Settings& settings,
                         const Observer& observer)
    : rendition_(renditions[index]),
      index_(index),
      settings_(settings),
      observer_(observer),
      plan_(rendition_.plan.value()),
      most_held_(frames_to_hold(plan_, settings)),
      first_(settings.chunk_start.value_or(0)),
      next_(first_) {
  rendition_.table = ScoreTable();
  rendition_.frames = 0;
  rewind(0);
  if (settings.chunk_start) return;
  writer_.emplace(plan_.steps(), rendition_.table,
                  ScoreWriter::Place{static_cast<int>(index), static_cast<int>(renditions.size())});
  if (!settings.predict) return;
  for (const Model& model : rendition_.models)
    predictors_.emplace_back(model, rendition_.table, rendition_.format);
}

void ScoreKeeper::note_pair(uint32_t frame, const video::Pairs::Member& pair) {
  doubted_ = pair.doubted;
  if (pair.bitrate > 0) rendition_.bitrate = pair.bitrate;
  if (frame != first_ + rendition_.marks.size()) return;
  rendition_.marks.push_back(pair.marks);
  if (pair.reference_change) rendition_.reference_changes.push_back(*pair.reference_change);
  if (pair.time) rendition_.times.push_back(*pair.time);
}

void ScoreKeeper::add_sums(uint32_t frame, const LadderPlan& plan, size_t video,
                           std::span<const std::byte> sums) {
  if (frame != next_ || frame >= first_ + rendition_.marks.size()) return;
  ++next_;
  FrameSums own{frame, std::vector<uint64_t>(plan_.steps().sums_bytes / sizeof(uint64_t))};
  const std::span<std::byte> bytes = std::as_writable_bytes(std::span(own.words));
  plan.extract(video, sums, bytes);
  if (observer_.on_sums) observer_.on_sums(index_, own);
  if (writer_) {
    held_.push_back(std::move(own));
    write_all_but(most_held_);
  } else {
    rendition_.sums.insert(rendition_.sums.end(), bytes.begin(), bytes.end());
    rendition_.frames = next_;
  }
}

void ScoreKeeper::write_all_but(size_t held) {
  for (; held_.size() > held; ++written_) {
    writer_->add(std::move(held_.front()));
    held_.pop_front();
  }
  finish_frames(plan_.steps().lookahead);
}

void ScoreKeeper::release() {
  if (!doubted_) write_all_but(0);
}

void ScoreKeeper::end() {
  if (std::exchange(ended_, true) || !writer_) return;
  write_all_but(0);
  writer_->flush();
  finish_frames(/*undecided=*/0);
}

bool ScoreKeeper::rewind(uint64_t frame) {
  if (frame < written_ || (ended_ && writer_)) return false;
  ended_ = false;
  next_ = static_cast<uint32_t>(std::clamp<uint64_t>(frame, first_, next_));
  const size_t kept = next_ - first_;
  while (!held_.empty() && held_.back().index >= next_) held_.pop_back();
  rendition_.marks.resize(kept);
  rendition_.times.resize(std::min(kept, rendition_.times.size()));
  rendition_.reference_changes.resize(std::min(kept, rendition_.reference_changes.size()));
  if (settings_.chunk_start) {
    rendition_.sums.resize(kept * plan_.steps().sums_bytes);
    rendition_.frames = kept > 0 ? next_ : 0;
  }
  return true;
}

void ScoreKeeper::finish_frames(uint32_t undecided) {
  while (uint64_t{rendition_.frames} + undecided < written_) {
    const uint32_t frame = rendition_.frames++;
    if (!plan_.steps().keeps(frame)) continue;
    for (size_t i = 0; i < predictors_.size(); ++i) rendition_.require_score(i, predictors_[i], frame);
    if (observer_.on_frame) observer_.on_frame(index_, frame);
  }
}

}  // namespace lockstep::job
